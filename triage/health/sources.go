package health

import (
	"strings"

	"github.com/darn-dev/darn/triage/source"
)

// rest lists the arguments for a rest parameter, if that is what a resolved value is.
func (t *tracer) rest(v value) ([]value, bool) {
	name := v.node.Binding()
	if name == nil || !name.Parent.Is("rest_pattern") || len(name.Origin().Path) != 1 {
		return nil, false
	}
	function, position := name.Origin().Parameter()
	for f := v.frame; f != nil; f = f.call.frame {
		if args := f.call.node.Args(); f.function == function && position <= len(args) {
			var given []value
			for _, arg := range args[position:] {
				given = append(given, f.call.at(arg))
			}
			return given, true
		}
	}
	return nil, false
}

// derivation is the code of a run-time value, with the code of all that flows into it. It changes when any of that does.
func (t *tracer) derivation(v value, depth int) string {
	if v = t.resolve(v); v.node == nil || source.IsLink(v.node) || depth > maxDepth || t.tired() {
		return ""
	}
	parts := strings.Fields(v.node.Text())
	for n := range v.node.All() {
		if !n.IsVariable() {
			continue
		}
		for _, input := range t.inputs(v.at(n)) {
			if !v.node.Holds(input.node) {
				parts = append(parts, "("+t.derivation(input, depth+1)+")")
			}
		}
	}
	return strings.Join(parts, " ")
}

// inputs lists the expressions from which a variable may have its value.
func (t *tracer) inputs(variable value) []value {
	if resolved := t.resolve(variable); resolved.node != variable.node {
		return []value{resolved}
	}
	inputs, _ := t.rest(variable)
	name := variable.node.Binding()
	if name == nil {
		return inputs
	}
	holder := name.Origin().Holder
	inputs = append(inputs, variable.at(holder.Get("value")), variable.at(holder.Get("right")))
	if function, position := name.Origin().Parameter(); function != nil {
		inputs = append(inputs, variable.at(function.ArgumentOf().Receiver())) // as in list.forEach(item => ...)
		for f := variable.frame; f != nil; f = f.call.frame {
			if f.function == function {
				inputs = append(inputs, f.call.at(f.call.node.Arg(position)))
			}
		}
	}
	for _, assigned := range name.Assigned() {
		inputs = append(inputs, variable.at(assigned))
	}
	return inputs
}
