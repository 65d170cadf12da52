package machines

import (
	"context"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	"github.com/gardener/gardener/extensions/pkg/controller/worker"
	"github.com/gardener/gardener/extensions/pkg/controller/worker/genericactuator"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type delegateFactory struct {
	seed client.Client
}

func (f delegateFactory) WorkerDelegate(_ context.Context, owner *extensionsv1alpha1.Worker, cluster *extensionscontroller.Cluster) (genericactuator.WorkerDelegate, error) {
	plans, err := planPools(owner, cluster)
	if err != nil {
		return nil, err
	}
	return &delegate{seed: f.seed, owner: owner, plans: plans}, nil
}

// delegate is the provider's part of one operation on one Worker.
type delegate struct {
	seed  client.Client
	owner *extensionsv1alpha1.Worker
	plans []poolPlan
}

func (d *delegate) GenerateMachineDeployments(context.Context) (worker.MachineDeployments, error) {
	var all worker.MachineDeployments
	for _, plan := range d.plans {
		all = append(all, plan.deployments...)
	}
	return all, nil
}

func (d *delegate) DeployMachineClasses(ctx context.Context) error {
	for _, plan := range d.plans {
		if err := writeClasses(ctx, d.seed, d.owner, plan); err != nil {
			return err
		}
	}
	return nil
}

// UpdateMachineImagesStatus has nothing to record, because no image is looked up.
func (*delegate) UpdateMachineImagesStatus(context.Context) error { return nil }

func (*delegate) PreReconcileHook(context.Context) error  { return nil }
func (*delegate) PostReconcileHook(context.Context) error { return nil }
func (*delegate) PreDeleteHook(context.Context) error     { return nil }
func (*delegate) PostDeleteHook(context.Context) error    { return nil }
