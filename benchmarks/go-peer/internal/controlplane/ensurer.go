package controlplane

import (
	"context"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/extensions/pkg/webhook"
	webhookcontext "github.com/gardener/gardener/extensions/pkg/webhook/context"
	"github.com/gardener/gardener/extensions/pkg/webhook/controlplane/genericmutator"
	appsv1 "k8s.io/api/apps/v1"
	kubeletv1beta1 "k8s.io/kubelet/config/v1beta1"
)

// ensurer changes one flag of the kube-apiserver and one setting of the kubelet.
type ensurer struct {
	genericmutator.NoopEnsurer
}

func (*ensurer) EnsureKubeAPIServerDeployment(_ context.Context, _ webhookcontext.GardenContext, deployment, _ *appsv1.Deployment) error {
	container := webhook.ContainerWithName(deployment.Spec.Template.Spec.Containers, "kube-apiserver")
	if container != nil {
		container.Args = webhook.EnsureStringWithPrefix(container.Args, "--cloud-provider=", "external")
	}
	return nil
}

func (*ensurer) EnsureKubeletConfiguration(_ context.Context, _ webhookcontext.GardenContext, _ *semver.Version, config, _ *kubeletv1beta1.KubeletConfiguration) error {
	config.MaxPods = 64
	return nil
}
