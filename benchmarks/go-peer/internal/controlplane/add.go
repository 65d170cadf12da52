// Package controlplane serves the controlplane webhook by Gardener's generic mutator.
package controlplane

import (
	"context"

	"github.com/gardener/gardener/extensions/pkg/webhook"
	webhookcmd "github.com/gardener/gardener/extensions/pkg/webhook/cmd"
	"github.com/gardener/gardener/extensions/pkg/webhook/controlplane"
	"github.com/gardener/gardener/extensions/pkg/webhook/controlplane/genericmutator"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig/original/components/kubelet"
	oscutils "github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig/utils"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Add serves the webhook for the shoots of a provider type. The library registers it with the
// API server and manages its certificates.
func Add(ctx context.Context, mgr manager.Manager, extensionName, providerType string, server *webhookcmd.ServerOptions) error {
	switches := webhookcmd.NewSwitchOptions(
		webhookcmd.Switch(controlplane.WebhookName, func(mgr manager.Manager) (*webhook.Webhook, error) {
			return newWebhook(mgr, providerType)
		}),
	)
	// No webhook runs in the shoots, so the name and the selector for those stay empty.
	options := webhookcmd.NewAddToManagerOptions(extensionName, "", nil, nil, server, switches)
	if err := options.Complete(); err != nil {
		return err
	}
	_, err := options.Completed().AddToManager(ctx, mgr, nil)
	return err
}

func newWebhook(mgr manager.Manager, providerType string) (*webhook.Webhook, error) {
	files := oscutils.NewFileContentInlineCodec()
	mutator := genericmutator.NewMutator(
		mgr, &ensurer{}, oscutils.NewUnitSerializer(), kubelet.NewConfigCodec(files), files, mgr.GetLogger(),
	)
	return controlplane.New(mgr, controlplane.Args{
		Kind:     controlplane.KindShoot,
		Provider: providerType,
		Mutator:  mutator,
		Types: []webhook.Type{
			{Obj: &appsv1.Deployment{}},
			{Obj: &extensionsv1alpha1.OperatingSystemConfig{}},
		},
	})
}
