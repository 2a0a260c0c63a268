package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn-dev/darn/internal/fault"
	"github.com/darn-dev/darn/prstate/hub"
	"github.com/darn-dev/darn/triage/store"
	"github.com/darn-dev/darn/tui/pair"
)

func newPairCommand() *cobra.Command {
	flags, console := &runFlags{}, &consoleFlags{}
	var address string
	var keyFiles, logins []string
	cmd := &cobra.Command{
		Use:   "pair [PR] [flags] [-- playwright args]",
		Short: "Open the console, and let colleagues join it with ssh",
		Long: "Open the console, and serve the same triage over SSH to the public keys that you name. Guests watch until you\n" +
			"let them decide, and only you publish. They get no shell, editor, file transfer or port forwarding.",
		Example: "  darn pair acme/shop#123 --github octocat\n  darn pair --keys team.pub --listen 0.0.0.0:2222",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.takeArgs(cmd, args); err != nil {
				return err
			}
			guests, err := invite(cmd.Context(), keyFiles, logins)
			if err != nil {
				return err
			}
			viewer, err := console.viewer()
			if err != nil {
				return err
			}
			state, err := store.StateDir()
			if err != nil {
				return err
			}
			server, err := pair.Listen(address, filepath.Join(state, "ssh_host_ed25519_key"), guests)
			if err != nil {
				return err
			}
			defer server.Close()
			return console.attend(cmd, flags, viewer, server)
		},
	}
	flags.register(cmd.Flags())
	console.register(cmd.Flags())
	cmd.Flags().StringVar(&address, "listen", pair.DefaultAddress, "the `address` to listen on")
	cmd.Flags().StringArrayVar(&keyFiles, "keys", nil, "admit the public keys in this `file` (repeatable)")
	cmd.Flags().StringSliceVar(&logins, "github", nil, "admit this GitHub `user`'s public keys (repeatable)")
	return cmd
}

func invite(ctx context.Context, keyFiles, logins []string) (pair.Guests, error) {
	guests := pair.Guests{}
	for _, file := range keyFiles {
		if err := guests.AddFile(file); err != nil {
			return nil, err
		}
	}
	for _, login := range logins {
		login = strings.TrimPrefix(strings.TrimSpace(login), "@")
		keys, err := hub.PublicKeys(ctx, hub.Options{}, login)
		if err != nil {
			return nil, err
		}
		if err := guests.Add(login, keys); err != nil {
			return nil, fault.Input("GitHub user %s: %w\nAsk them to add an SSH key to their account, or pass theirs with --keys", login, err)
		}
	}
	return guests, guests.Check()
}
