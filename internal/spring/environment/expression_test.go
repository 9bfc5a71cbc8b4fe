package environment

import (
	"math/rand/v2"
	"testing"
)

// randomExpression returns an operand and whether it holds where only the profile "on" is active.
func randomExpression(random *rand.Rand, depth int) (written string, holds bool) {
	if depth == 0 {
		if random.IntN(2) == 0 {
			return "on", true
		}
		return "off", false
	}
	left, a := randomExpression(random, random.IntN(depth))
	right, b := randomExpression(random, depth-1)
	switch random.IntN(3) {
	case 0:
		return "(" + left + " & " + right + ")", a && b
	case 1:
		return "(" + left + "|" + right + ")", a || b
	}
	return "(!" + right + ")", !b
}

func TestAProfileExpressionAgreesWithBooleanLogic(t *testing.T) {
	e, random := &Environment{accepted: []string{"on"}}, rand.New(rand.NewPCG(1, 2))
	for range 500 {
		if written, want := randomExpression(random, 4); e.Accepts(written) != want {
			t.Fatalf("%s should be %t", written, want)
		}
	}
}

func FuzzProfileExpression(f *testing.F) {
	f.Add("on & !(eu | us))")
	f.Fuzz(func(t *testing.T, written string) {
		e := &Environment{accepted: []string{"on"}}
		if e.Accepts(written) != e.Accepts(" "+written+"\t") {
			t.Errorf("blanks around %q change its meaning", written)
		}
	})
}
