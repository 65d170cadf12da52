package machines

import (
	"fmt"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	"github.com/gardener/gardener/extensions/pkg/controller/worker"
	"github.com/gardener/gardener/extensions/pkg/controller/worker/genericactuator"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	machinev1alpha1 "github.com/gardener/machine-controller-manager/pkg/apis/machine/v1alpha1"
)

// poolPlan is a pool with the MachineDeployments that it needs, one for each zone.
type poolPlan struct {
	pool        extensionsv1alpha1.WorkerPool
	deployments worker.MachineDeployments
}

func planPools(owner *extensionsv1alpha1.Worker, cluster *extensionscontroller.Cluster) ([]poolPlan, error) {
	var plans []poolPlan
	for _, pool := range owner.Spec.Pools {
		if len(pool.Zones) == 0 || helper.IsUpdateStrategyInPlace(pool.UpdateStrategy) {
			return nil, fmt.Errorf("pool %q must have zones and a rolling updateStrategy: the peer serves no others", pool.Name)
		}
		hash, err := worker.WorkerPoolHash(pool, cluster, nil, nil)
		if err != nil {
			return nil, err
		}
		plan := poolPlan{pool: pool}
		for zone := range int32(len(pool.Zones)) {
			plan.deployments = append(plan.deployments, deploymentIn(zone, owner.Namespace, pool, hash))
		}
		plans = append(plans, plan)
	}
	return plans, nil
}

// deploymentIn gives the zone at an index its share of the pool. The hash is part of the class's
// name, so a new hash rolls the machines.
func deploymentIn(zone int32, namespace string, pool extensionsv1alpha1.WorkerPool, hash string) worker.MachineDeployment {
	zones := int32(len(pool.Zones))
	name := fmt.Sprintf("%s-%s-z%d", namespace, pool.Name, zone+1)
	class := name + "-" + hash
	pace := machinev1alpha1.UpdateConfiguration{
		MaxSurge:       new(worker.DistributePositiveIntOrPercent(zone, pool.MaxSurge, zones, pool.Maximum)),
		MaxUnavailable: new(worker.DistributePositiveIntOrPercent(zone, pool.MaxUnavailable, zones, pool.Minimum)),
	}
	return worker.MachineDeployment{
		Name:       name,
		PoolName:   pool.Name,
		ClassName:  class,
		SecretName: class,
		Minimum:    worker.DistributeOverZones(zone, pool.Minimum, zones),
		Maximum:    worker.DistributeOverZones(zone, pool.Maximum, zones),
		Priority:   pool.Priority,
		Strategy: machinev1alpha1.MachineDeploymentStrategy{
			Type:          machinev1alpha1.RollingUpdateMachineDeploymentStrategyType,
			RollingUpdate: &machinev1alpha1.RollingUpdateMachineDeployment{UpdateConfiguration: pace},
		},
		Labels:               pool.Labels,
		Annotations:          pool.Annotations,
		Taints:               pool.Taints,
		MachineConfiguration: genericactuator.ReadMachineConfiguration(pool),
	}
}
