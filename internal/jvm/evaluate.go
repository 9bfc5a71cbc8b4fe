package jvm

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"poolcheck/internal/model"
	"poolcheck/parsers/jvmsource"
)

// maxEvaluated is how many expressions one value may be made of.
const maxEvaluated = 500

// With returns the scope inside a method whose parameters have the given values.
func (s Scope) With(values map[*jvmsource.Variable]model.Text) Scope {
	s.arguments = map[*jvmsource.Variable]Scoped{}
	for parameter, value := range values {
		s.arguments[parameter] = Scoped{&jvmsource.Node{Kind: jvmsource.String, Text: value}, s}
	}
	return s
}

// Evaluate returns the value of an expression, in Spring's placeholder syntax:
// "20", "5s" for Duration.ofSeconds(5), "${db.size:10}" for a @Value, a getProperty or a getter of
// @ConfigurationProperties. Arithmetic on a placeholder is left as "(${db.wait} * 1000)", for Compute.
// A library's constant gives its name. The rest is a Hole, and a nil expression is absent.
func (s Scope) Evaluate(n *jvmsource.Node) model.Text {
	return evaluation{s, new(maxEvaluated)}.value(n)
}

type evaluation struct {
	Scope
	budget *int
}

func (e evaluation) within(class *jvmsource.Class) evaluation {
	return evaluation{e.Inside(class), e.budget}
}

// Computed is the value of an expression that we cannot evaluate.
func Computed(n *jvmsource.Node) model.Text {
	return model.Unresolved(n.Text.Pos(), "the code computes it")
}

func (e evaluation) value(n *jvmsource.Node) model.Text {
	if n == nil {
		return model.Text{}
	}
	if *e.budget--; *e.budget < 0 || e.Depth > maxDefinitions {
		return Computed(n)
	}
	var value model.Text
	switch n.Kind {
	case jvmsource.String:
		return n.Text
	case jvmsource.Number:
		return n.Text.As(strings.TrimRight(strings.ReplaceAll(n.Name, "_", ""), "lLdDfF"))
	case jvmsource.Template:
		return model.Concat(e.values(n.Args)...)
	case jvmsource.Cast:
		value = e.value(n.On)
	case jvmsource.Operation:
		value = e.operation(n)
	case jvmsource.Name:
		value = e.name(n)
	case jvmsource.Call:
		value = e.call(n)
	}
	if !value.Present() {
		return Computed(n)
	}
	return value
}

func (e evaluation) values(nodes []*jvmsource.Node) []model.Text {
	values := make([]model.Text, len(nodes))
	for i, n := range nodes {
		values[i] = e.value(n)
	}
	return values
}

func (e evaluation) operation(n *jvmsource.Node) model.Text {
	values := e.values(n.Args)
	switch {
	case len(values) == 0 || len(n.Name) > 1 || !strings.ContainsAny(n.Name, "+-*/"):
		return model.Text{}
	case len(values) == 1:
		return respell(n.Text, n.Name+values[0].String())
	case n.Name == "+" && e.isText(n.Args, values):
		return model.Concat(values...)
	}
	total := values[0]
	for _, value := range values[1:] {
		total = Arithmetic(total, n.Name, value)
	}
	return total
}

func (e evaluation) isText(operands []*jvmsource.Node, values []model.Text) bool {
	for i, operand := range operands {
		s := values[i].String()
		if e.TypeOf(operand).Name == "String" || s != "" && unicode.IsLetter(rune(s[0])) && values[i].Known() {
			return true
		}
	}
	return false
}

func (e evaluation) name(n *jvmsource.Node) model.Text {
	if n.Name == "true" || n.Name == "false" {
		return n.Text
	}
	if v := e.Variable(n); v.Variable != nil {
		return e.valueOf(v, n)
	}
	switch {
	case n.Name == "MAX_VALUE":
		return respell(n.Text, strconv.Itoa(model.Unlimited))
	case n.Name == "ZERO":
		return respell(n.Text, "0")
	case n.Name == strings.ToUpper(n.Name) && n.On != nil && e.isLibraryEnum(n.On):
		return n.Text
	}
	return model.Text{}
}

func (e evaluation) isLibraryEnum(owner *jvmsource.Node) bool {
	switch owner.Name {
	case "Propagation", "TxType", "TransactionDefinition", "TransactionTemplate", "TransactionPhase", "TimeUnit", "ChronoUnit":
		return true
	}
	return false
}

func (e evaluation) valueOf(v Variable, use *jvmsource.Node) model.Text {
	if passed, found := e.arguments[v.Variable]; found {
		return evaluation{passed.Scope, e.budget}.value(passed.Node)
	}
	there := e.within(v.In)
	if injected := v.Annotation("Value"); injected != nil {
		return there.value(injected.Arg("value"))
	}
	if key := e.boundKey(v, use); key != "" {
		fallback := v.Value
		if declared := v.Annotation("DefaultValue"); declared != nil {
			fallback = declared.Arg("value")
		}
		return placeholder(v.Text.As(key), there.value(fallback))
	}
	return there.value(e.Definition(v))
}

// boundKey returns the key of a field of @ConfigurationProperties, or "".
func (e evaluation) boundKey(v Variable, use *jvmsource.Node) string {
	if !v.Field || v.Is(jvmsource.Static) {
		return ""
	}
	prefix := e.within(v.In).value(v.In.Annotation("ConfigurationProperties").Arg("value", "prefix")).String()
	if holder := e.Variable(use.On); prefix == "" && holder.Variable != nil {
		if inner := e.within(holder.In); holder.Field {
			prefix = inner.boundKey(holder, use.On)
		} else if outer := inner.Variable(holder.Value); outer.Variable != nil {
			prefix = inner.boundKey(outer, holder.Value)
		}
	}
	if prefix == "" {
		return ""
	}
	var key strings.Builder
	for _, c := range v.Name {
		if unicode.IsUpper(c) {
			key.WriteByte('-')
		}
		key.WriteRune(unicode.ToLower(c))
	}
	return prefix + "." + key.String()
}

func placeholder(key, fallback model.Text) model.Text {
	if !fallback.Present() {
		return model.Concat(key.As("${"), key, model.Literal("}"))
	}
	return model.Concat(key.As("${"), key, model.Literal(":"), fallback, model.Literal("}"))
}

func (e evaluation) call(n *jvmsource.Node) model.Text {
	var first *jvmsource.Node
	if len(n.Args) > 0 {
		first = n.Args[0]
	}
	switch n.Name {
	case "getProperty", "getRequiredProperty", "getenv":
		return e.property(n)
	case "parseInt", "parseLong", "parseBoolean", "valueOf", "requireNonNull", "toIntExact":
		return e.value(first)
	case "toInt", "toLong", "toBoolean", "intValue", "longValue", "trim", "value", "name":
		if e.Variable(n).Variable == nil {
			return e.value(n.On)
		}
	case "format", "formatted":
		return e.format(n)
	case "toMillis", "toSeconds", "getSeconds":
		return e.convert(n, first)
	case "ofMillis", "ofSeconds", "ofMinutes", "ofHours":
		return withUnit(e.value(first), unitNamed(n.Name))
	}
	if v := e.Variable(n); v.Variable != nil {
		return e.valueOf(v, n)
	}
	if _, methods := e.MethodsFor(e.TypeOf(n.On), n); len(methods) == 1 && len(n.Args) == 0 {
		return e.within(methods[0].Class).value(Result(methods[0]))
	}
	return model.Text{}
}

// format evaluates String.format and formatted for a pattern with nothing but %s.
func (e evaluation) format(n *jvmsource.Node) model.Text {
	operands := n.Args
	if n.On != nil && n.On.Name != "String" {
		operands = slices.Concat([]*jvmsource.Node{n.On}, n.Args)
	}
	values := e.values(operands)
	if len(values) == 0 || strings.Count(values[0].String(), "%") != len(values)-1 || strings.Count(values[0].String(), "%s") != len(values)-1 {
		return model.Text{}
	}
	var parts []model.Text
	for i, part := range values[0].Split("%s") {
		if i > 0 {
			parts = append(parts, values[i])
		}
		parts = append(parts, part)
	}
	return model.Concat(parts...)
}

func (e evaluation) property(n *jvmsource.Node) model.Text {
	if len(n.Args) == 0 {
		return model.Text{}
	}
	var fallback model.Text
	if last := n.Args[len(n.Args)-1]; len(n.Args) > 1 && last.Name != "class" && last.Name != "java" {
		fallback = e.value(last)
	}
	return placeholder(e.value(n.Args[0]), fallback)
}

// convert evaluates TimeUnit.SECONDS.toMillis(5) and Duration.ofSeconds(5).toMillis().
func (e evaluation) convert(n, amount *jvmsource.Node) model.Text {
	from := n.On
	if from != nil && amount == nil && len(from.Args) == 1 {
		amount = from.Args[0]
	}
	if from == nil || amount == nil || unitNamed(from.Name) < unitNamed(n.Name) {
		return model.Text{}
	}
	return Arithmetic(e.value(amount), "*", model.Literal(strconv.Itoa(int(unitNamed(from.Name)/unitNamed(n.Name)))))
}

// unitNamed reads the unit in a name such as SECONDS or ofMillis, or gives 0.
func unitNamed(name string) time.Duration {
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "milli"):
		return time.Millisecond
	case strings.Contains(name, "micro"), strings.Contains(name, "nano"):
		return 0
	case strings.HasSuffix(name, "seconds"):
		return time.Second
	case strings.HasSuffix(name, "minutes"):
		return time.Minute
	case strings.HasSuffix(name, "hours"):
		return time.Hour
	}
	return 0
}

func withUnit(amount model.Text, unit time.Duration) model.Text {
	suffix, known := map[time.Duration]string{time.Millisecond: "ms", time.Second: "s", time.Minute: "m", time.Hour: "h"}[unit]
	if !known || !amount.Present() {
		return model.Text{}
	}
	return model.Concat(amount, model.Literal(suffix))
}
