// Package machines serves Workers by Gardener's generic actuator.
package machines

import (
	"context"

	"github.com/gardener/gardener/extensions/pkg/controller/worker"
	"github.com/gardener/gardener/extensions/pkg/controller/worker/genericactuator"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Add registers the Worker controller for a provider type.
func Add(ctx context.Context, mgr manager.Manager, providerType string, options controller.Options, ignoreAnnotation bool) error {
	// There is no garden, which only a restore may need, and no cloud whose errors have codes.
	actuator := genericactuator.NewActuator(mgr, nil, delegateFactory{mgr.GetClient()}, nil)
	return worker.Add(ctx, mgr, worker.AddArgs{
		Type:                      providerType,
		Actuator:                  actuator,
		ControllerOptions:         options,
		IgnoreOperationAnnotation: ignoreAnnotation,
		Predicates:                worker.DefaultPredicates(ctx, mgr, ignoreAnnotation),
	})
}
