package scripted

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/gardener/gardener/pkg/controllerutils/reconciler"
)

// script is the providerConfig: what each operation does, and what the validator finds.
type script struct {
	Reconcile   step      `json:"reconcile"`
	Delete      step      `json:"delete"`
	ForceDelete step      `json:"forceDelete"`
	Migrate     step      `json:"migrate"`
	Restore     step      `json:"restore"`
	Validate    []finding `json:"validate"`
}

// step is what one operation does. The zero value succeeds at once.
type step struct {
	SleepMillis         int64                         `json:"sleepMillis"`
	Error               *string                       `json:"error"`
	Codes               []gardencorev1beta1.ErrorCode `json:"codes"`
	RequeueAfterSeconds *float64                      `json:"requeueAfterSeconds"`
	FailTimes           *int                          `json:"failTimes"`
}

type finding struct {
	Type   string `json:"type"`
	Field  string `json:"field"`
	Detail string `json:"detail"`
}

// scriptOf reads an object's script. Keys that it does not know are ignored.
func scriptOf(infra *extensionsv1alpha1.Infrastructure) (script, error) {
	var parsed script
	if config := infra.Spec.ProviderConfig; config != nil {
		if err := json.Unmarshal(config.Raw, &parsed); err != nil {
			return script{}, fmt.Errorf("spec.providerConfig of %s/%s is not a script: %w", infra.Namespace, infra.Name, err)
		}
	}
	return parsed, nil
}

// failure is what the nth call returns, counting from one.
func (s step) failure(call int) error {
	if s.FailTimes != nil && call > *s.FailTimes {
		return nil
	}
	var cause error
	if s.Error != nil {
		cause = helper.NewErrorWithCodes(errors.New(*s.Error), s.Codes...)
	}
	if s.RequeueAfterSeconds == nil {
		return cause
	}
	delay := time.Duration(*s.RequeueAfterSeconds * float64(time.Second))
	return &reconciler.RequeueAfterError{Cause: cause, RequeueAfter: delay}
}
