// Package scripted serves Infrastructures by doing what their providerConfig says.
package scripted

import (
	"context"

	"github.com/gardener/gardener/extensions/pkg/controller/infrastructure"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Add registers the Infrastructure controller for a provider type.
func Add(ctx context.Context, mgr manager.Manager, providerType string, options controller.Options, ignoreAnnotation bool) error {
	return infrastructure.Add(mgr, infrastructure.AddArgs{
		Type:                      providerType,
		Actuator:                  &actuator{calls: map[callKey]int{}},
		ConfigValidator:           validator{},
		ControllerOptions:         options,
		IgnoreOperationAnnotation: ignoreAnnotation,
		Predicates:                infrastructure.DefaultPredicates(ctx, mgr, ignoreAnnotation),
	})
}
