package launch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"poolcheck/internal/model"
	"poolcheck/internal/source"
	"poolcheck/internal/source/sourcetest"
)

func TestOptionsReadTheSameInEverySpelling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	syntax := Syntax{Switches: []string{"-d", "-t", "--wait"}}
	for range 500 {
		var line, wantValues, wantOperands []string
		for i := range random.IntN(8) {
			value := fmt.Sprintf("k%d=v", i)
			switch random.IntN(4) {
			case 0:
				line = append(line, []string{"-d", "-dt", "--wait", "--other=x", "--other x"}[random.IntN(5)])
			case 1:
				line, wantOperands = append(line, value), append(wantOperands, value)
			default:
				line = append(line, []string{"-e ", "--env ", "--env="}[random.IntN(3)]+value)
				wantValues = append(wantValues, value)
			}
		}
		args := syntax.Parse(model.FileText("f", strings.Join(line, " ")).Fields())
		spells := func(text model.Text, want string) bool { return text.String() == want }
		if !slices.EqualFunc(args.All("-e", "--env"), wantValues, spells) ||
			!slices.EqualFunc(args.Operands, wantOperands, spells) {
			t.Fatalf("%q gave %v", line, args)
		}
	}
}

const shipping = `-- .github/workflows/deploy.yml --
env: {POOL: 25}
jobs:
  ship:
    environment: production
    steps:
      - run: |
          docker run -d --name shop \
            -e POOL=${{ env.POOL }} acme/shop
      - run: ./start.sh
-- start.sh --
nohup java -DPOOL=7 \
  -jar shop.jar &
-- shop.service --
[Service]
Environment=POOL=9
ExecStart=/usr/bin/java \
  -jar shop.jar
`

func describe(plans []*model.Plan, remarks model.Remarks) string {
	var lines []string
	for _, plan := range plans {
		for _, w := range plan.Workloads {
			pool := w.Env.Get("POOL")
			lines = append(lines, fmt.Sprintf("%s %q %s %s at %s %v", plan.Name, plan.Environment, w.Name, pool,
				pool.Pos(), w.Entrypoint))
		}
	}
	for _, gap := range remarks.Gaps {
		lines = append(lines, fmt.Sprintf("gap %s: %s", gap.At, gap.Reason))
	}
	return strings.Join(lines, "\n")
}

func TestValuesKeepTheirLinesHoweverTheFilesAreSaved(t *testing.T) {
	const want = `.github/workflows/deploy.yml "production" shop 25 at .github/workflows/deploy.yml:1 []
.github/workflows/deploy.yml "production" shop 25 at .github/workflows/deploy.yml:1 [java -DPOOL=7 -jar shop.jar]
shop.service "" shop 9 at shop.service:2 [/usr/bin/java -jar shop.jar]`
	for name, save := range map[string]func(string) string{
		"plain": func(s string) string { return s },
		"CRLF":  func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":   func(s string) string { return "\ufeff" + s },
	} {
		files := sourcetest.Files(shipping)
		for _, file := range files {
			file.Data = []byte(save(string(file.Data)))
		}
		tree, err := source.Open(files, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(Plans(tree)); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestWhatIsNotFollowedIsListed(t *testing.T) {
	for want, files := range map[string]string{
		"gap deploy.sh:2: a deploy script was not followed": "-- deploy.sh --\ndocker run -d a\nif b; then",
		"gap .github/workflows/deploy.yml:1":                "-- .github/workflows/deploy.yml --\njobs: [docker run",
		"gap .github/workflows/deploy.yml:3": "-- .github/workflows/deploy.yml --\n" +
			"jobs:\n  deploy:\n    run: a: docker run",
		"more deploy scripts than the limit": "-- deploy.sh --\n./a.sh\n-- a.sh --\n" +
			strings.Repeat("./a.sh\n", 20),
	} {
		sourcetest.Check(t, describe(Plans(sourcetest.Tree(t, files))), want)
	}
}

func FuzzPlans(f *testing.F) {
	f.Add("jobs: {deploy: {strategy: {matrix: {a: [1]}}, steps: [{run: 'ssh h docker run -d ${{ a && ''prod'' }}'}]}}")
	f.Add("deploy: {extends: deploy, script: [sudo -u a timeout 1 nohup java -jar]}")
	f.Add("ExecStart=-env A=1 docker run -v a:b -p 1:2 --env-file x $A $B c")
	f.Fuzz(func(t *testing.T, text string) {
		files := fstest.MapFS{}
		for _, name := range []string{".github/workflows/deploy.yml", ".gitlab-ci.yml", "deploy.sh", "a.service"} {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		tree, err := source.Open(files, nil)
		if err != nil {
			t.Fatal(err)
		}
		plans, _ := Plans(tree)
		for _, plan := range plans {
			if len(plan.Workloads) == 0 || plan.Name == "" {
				t.Errorf("the plan %q starts nothing, or has no name", plan.Name)
			}
		}
	})
}
