// Command go-peer is the scripted provider, written on Gardener's Go extension library. The
// benchmarks measure it beside examples/scripted-provider, which takes the same command lines.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
)

func main() {
	opts := newOptions()
	command := &cobra.Command{
		Use:           "go-peer --kubeconfig FILE",
		Short:         "The scripted provider on Gardener's Go extension library.",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := opts.complete(); err != nil {
				return err
			}
			return serve(command.Context(), opts)
		},
	}
	opts.addFlags(command.Flags())

	if err := command.ExecuteContext(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
