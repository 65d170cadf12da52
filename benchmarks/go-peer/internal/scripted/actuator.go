package scripted

import (
	"context"
	"fmt"
	"sync"
	"time"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
)

// actuator prints a line for each call, and then follows the object's script.
type actuator struct {
	mutex sync.Mutex
	calls map[callKey]int
}

type callKey struct {
	operation string
	object    types.UID
}

func (a *actuator) Reconcile(ctx context.Context, _ logr.Logger, infra *extensionsv1alpha1.Infrastructure, _ *extensionscontroller.Cluster) error {
	return a.play(ctx, "reconcile", infra, func(s script) step { return s.Reconcile })
}

func (a *actuator) Delete(ctx context.Context, _ logr.Logger, infra *extensionsv1alpha1.Infrastructure, _ *extensionscontroller.Cluster) error {
	return a.play(ctx, "delete", infra, func(s script) step { return s.Delete })
}

func (a *actuator) ForceDelete(ctx context.Context, _ logr.Logger, infra *extensionsv1alpha1.Infrastructure, _ *extensionscontroller.Cluster) error {
	return a.play(ctx, "forceDelete", infra, func(s script) step { return s.ForceDelete })
}

func (a *actuator) Migrate(ctx context.Context, _ logr.Logger, infra *extensionsv1alpha1.Infrastructure, _ *extensionscontroller.Cluster) error {
	return a.play(ctx, "migrate", infra, func(s script) step { return s.Migrate })
}

func (a *actuator) Restore(ctx context.Context, _ logr.Logger, infra *extensionsv1alpha1.Infrastructure, _ *extensionscontroller.Cluster) error {
	return a.play(ctx, "restore", infra, func(s script) step { return s.Restore })
}

func (a *actuator) play(ctx context.Context, operation string, infra *extensionsv1alpha1.Infrastructure, part func(script) step) error {
	fmt.Printf("CALL %s %s/%s\n", operation, infra.Namespace, infra.Name)
	call := a.count(callKey{operation, infra.UID})
	parsed, err := scriptOf(infra)
	if err != nil {
		return err
	}
	next := part(parsed)
	select {
	case <-time.After(time.Duration(next.SleepMillis) * time.Millisecond):
		return next.failure(call)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// count notes a call and returns its number, counting from one.
func (a *actuator) count(key callKey) int {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.calls[key]++
	return a.calls[key]
}
