package survey

import (
	"cmp"

	"github.com/darn-dev/darn/internal/config"
)

// WithGates fills in the repository's own formatter and linter where darn.yaml names none.
func WithGates(cfg config.Config) (config.Config, error) {
	tools, err := readTools(cfg.Root, findTop(cfg.Root))
	cfg.Format, cfg.Lint = cmp.Or(cfg.Format, tools.Format), cmp.Or(cfg.Lint, tools.Lint)
	return cfg, err
}
