package analyze

import (
	"cmp"
	"os"
	"testing"

	"poolcheck/internal/source"
)

// BenchmarkRun checks the bundled example, or the folder that POOLCHECK_BENCH names.
func BenchmarkRun(b *testing.B) {
	dir := source.Dir(cmp.Or(os.Getenv("POOLCHECK_BENCH"), "../../testdata/example"))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Run(dir, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
