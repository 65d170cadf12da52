package main

import (
	"context"
	"fmt"
	"os"

	extensionscontroller "github.com/gardener/gardener/extensions/pkg/controller"
	machinev1alpha1 "github.com/gardener/machine-controller-manager/pkg/apis/machine/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"trowel.dev/go-peer/internal/controlplane"
	"trowel.dev/go-peer/internal/machines"
	"trowel.dev/go-peer/internal/scripted"
)

// serve runs what the options ask for, until the context ends.
func serve(ctx context.Context, opts *options) error {
	config := *opts.manager.Completed()
	log.SetLogger(config.Logger)
	klog.SetLogger(config.Logger)

	// In the default directory, two peers on one machine would overwrite each other's certificate.
	if opts.webhooks && config.WebhookCertDir == "" {
		dir, err := os.MkdirTemp("", "go-peer-certificates")
		if err != nil {
			return fmt.Errorf("cannot make a directory for the webhook's certificate: %w", err)
		}
		defer os.RemoveAll(dir)
		config.WebhookCertDir = dir
	}

	mgr, err := newManager(opts, config.Options())
	if err != nil {
		return fmt.Errorf("cannot create the manager: %w", err)
	}
	if err := addParts(ctx, mgr, opts); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newManager(opts *options, settings manager.Options) (manager.Manager, error) {
	settings.Scheme = runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(extensionscontroller.AddToScheme, machinev1alpha1.AddToScheme)
	if err := kinds.AddToScheme(settings.Scheme); err != nil {
		return nil, err
	}
	// A seed has too many Secrets to hold in memory, so providers read them from the server.
	settings.Client.Cache = &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}}
	settings.Client.Cache.EnableReadYourWritesConsistency = &opts.readYourWrites

	connection := opts.rest.Completed().Config
	connection.QPS = -1 // A negative rate turns the client's limit off.

	mgr, err := manager.New(connection, settings)
	if err != nil {
		return nil, err
	}
	return mgr, mgr.AddHealthzCheck("ping", healthz.Ping)
}

func addParts(ctx context.Context, mgr manager.Manager, opts *options) error {
	ignoreAnnotation := opts.reconciler.Completed().IgnoreOperationAnnotation
	if err := scripted.Add(ctx, mgr, opts.providerType, opts.controllerOptions(), ignoreAnnotation); err != nil {
		return fmt.Errorf("cannot add the Infrastructure controller: %w", err)
	}
	if opts.genericWorker {
		if err := machines.Add(ctx, mgr, opts.providerType, opts.controllerOptions(), ignoreAnnotation); err != nil {
			return fmt.Errorf("cannot add the Worker controller: %w", err)
		}
	}
	if opts.webhooks {
		if err := controlplane.Add(ctx, mgr, opts.extensionName(), opts.providerType, &opts.webhookServer); err != nil {
			return fmt.Errorf("cannot add the controlplane webhook: %w", err)
		}
	}
	return nil
}
