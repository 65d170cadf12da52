package main

import (
	"errors"
	"fmt"

	controllercmd "github.com/gardener/gardener/extensions/pkg/controller/cmd"
	webhookcmd "github.com/gardener/gardener/extensions/pkg/webhook/cmd"
	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/controller"
)

// options holds the command line: the peer's own flags, and those that the library brings.
type options struct {
	providerType   string
	workers        int
	genericWorker  bool
	webhooks       bool
	readYourWrites bool

	rest          controllercmd.RESTOptions
	manager       controllercmd.ManagerOptions
	reconciler    controllercmd.ReconcilerOptions
	webhookServer webhookcmd.ServerOptions
}

func newOptions() *options {
	return &options{manager: controllercmd.ManagerOptions{WebhookServerPort: 10250}}
}

func (o *options) library() *controllercmd.OptionAggregator {
	return &controllercmd.OptionAggregator{&o.rest, &o.manager, &o.reconciler, &o.webhookServer}
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.providerType, "type", "scripted", "The provider type to serve.")
	flags.IntVar(&o.workers, "workers", 5, "How many objects of each kind are served at once.")
	flags.BoolVar(&o.genericWorker, "generic-worker", false, "Serve Workers too, by the generic actuator.")
	flags.BoolVar(&o.webhooks, "webhooks", false, "Serve the controlplane webhook too.")
	flags.BoolVar(&o.readYourWrites, "read-your-writes", false, "Have cached reads wait for the peer's own writes. Gardener leaves this off.")
	o.library().AddFlags(flags)
	flags.Lookup(controllercmd.KubeconfigFlag).Usage = "The path of the kubeconfig. Required."

	// The library opens both ports by default. The address 0 keeps a port closed.
	o.manager.MetricsBindAddress, o.manager.HealthBindAddress = "0", "0"
	flags.Lookup(controllercmd.MetricsBindAddressFlag).DefValue = "0"
	flags.Lookup(controllercmd.HealthBindAddressFlag).DefValue = "0"
}

func (o *options) complete() error {
	// The library would fall back to the user's own cluster, which is no place for a benchmark.
	if o.rest.Kubeconfig == "" {
		return errors.New("--kubeconfig is required")
	}
	if o.providerType == "" {
		return errors.New("--type must not be empty")
	}
	if o.workers < 1 {
		return fmt.Errorf("--workers must be at least 1, but is %d", o.workers)
	}
	if o.manager.LeaderElectionID == "" {
		o.manager.LeaderElectionID = controllercmd.LeaderElectionNameID(o.extensionName())
	}
	return o.library().Complete()
}

func (o *options) extensionName() string {
	return "provider-" + o.providerType
}

func (o *options) controllerOptions() controller.Options {
	return controller.Options{MaxConcurrentReconciles: o.workers}
}
