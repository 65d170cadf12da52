package machines

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gardener/gardener/extensions/pkg/controller/worker"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/controllerutils"
	machinev1alpha1 "github.com/gardener/machine-controller-manager/pkg/apis/machine/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// writeClasses creates or patches a MachineClass and its Secret for each zone of a pool.
func writeClasses(ctx context.Context, seed client.Client, owner *extensionsv1alpha1.Worker, plan poolPlan) error {
	userData, err := worker.FetchUserData(ctx, seed, owner.Namespace, plan.pool)
	if err != nil {
		return err
	}
	providerSpec, err := json.Marshal(map[string]string{"machineType": plan.pool.MachineType})
	if err != nil {
		return err
	}
	for _, deployment := range plan.deployments {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: owner.Namespace, Name: deployment.SecretName}}
		if _, err := controllerutils.GetAndCreateOrMergePatch(ctx, seed, secret, func() error {
			// The generic actuator finds outdated Secrets by this label.
			metav1.SetMetaDataLabel(&secret.ObjectMeta, constants.GardenerPurpose, constants.GardenPurposeMachineClass)
			secret.Data = map[string][]byte{"userData": userData}
			return nil
		}); err != nil {
			return fmt.Errorf("cannot write the Secret %s: %w", secret.Name, err)
		}

		class := &machinev1alpha1.MachineClass{ObjectMeta: metav1.ObjectMeta{Namespace: owner.Namespace, Name: deployment.ClassName}}
		if _, err := controllerutils.GetAndCreateOrMergePatch(ctx, seed, class, func() error {
			class.Provider = owner.Spec.Type
			class.ProviderSpec = runtime.RawExtension{Raw: providerSpec}
			class.SecretRef = &corev1.SecretReference{Namespace: secret.Namespace, Name: secret.Name}
			class.CredentialsSecretRef = owner.Spec.SecretRef.DeepCopy()
			return nil
		}); err != nil {
			return fmt.Errorf("cannot write the MachineClass %s: %w", class.Name, err)
		}
	}
	return nil
}
