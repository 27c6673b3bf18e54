//go:build cgo

package language

// scriptStatement looks into a function that only serves as the file's module:
// one that is called at once, or the factory of a UMD or AMD wrapper.
func scriptStatement(n node) shape {
	if call := unwrapped(firstNamed(n)); n.Parent().Is("program") && call.Is("call_expression") {
		if body := moduleFunction(call).Field("body"); body.Is("statement_block") {
			return shape{members: body}
		}
	}
	return wrapper(n)
}

func moduleFunction(call node) node {
	callee := unwrapped(call.Field("function"))
	if method := callee.Field("property").Text(); method == "call" || method == "apply" {
		callee = unwrapped(callee.Field("object"))
	}
	if !isFunctionValue(callee) && callee.Text() != "define" {
		return node{}
	}
	// Of a loader and its factory, or a module and its callback, the larger holds the code.
	module := callee
	for argument := range call.Field("arguments").Children() {
		if factory := unwrapped(argument); isFunctionValue(factory) && len(factory.Text()) > len(module.Text()) {
			module = factory
		}
	}
	return module
}

func isFunctionValue(n node) bool { return n.Is("function_expression", "arrow_function") }

// unwrapped drops the parentheses, "!" or "void" that make a function an expression.
func unwrapped(n node) node {
	for n.Is("parenthesized_expression", "unary_expression") {
		n = firstNamed(n)
	}
	return n
}
