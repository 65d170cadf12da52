package scripted

import (
	"context"
	"errors"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validator reports the findings that the script lists.
type validator struct{}

func (validator) Validate(_ context.Context, infra *extensionsv1alpha1.Infrastructure) field.ErrorList {
	parsed, err := scriptOf(infra)
	if err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("spec", "providerConfig"), field.OmitValueType{}, err.Error())}
	}
	var found field.ErrorList
	for _, entry := range parsed.Validate {
		path := field.NewPath(entry.Field)
		if entry.Type == "Internal" {
			found = append(found, field.InternalError(path, errors.New(entry.Detail)))
		} else {
			found = append(found, field.Invalid(path, "", entry.Detail))
		}
	}
	return found
}
