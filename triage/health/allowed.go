package health

import "github.com/darn-dev/darn/triage/source/syntax"

// What a written test may use. It has no try, while, class, this, spread or var.
var (
	allowedSyntax = syntax.Set(`program import_statement expression_statement lexical_declaration variable_declarator statement_block
		if_statement else_clause for_in_statement return_statement empty_statement function_declaration function_expression arrow_function
		formal_parameters required_parameter optional_parameter object_pattern array_pattern pair_pattern shorthand_property_identifier_pattern
		call_expression new_expression arguments member_expression subscript_expression optional_chain await_expression parenthesized_expression
		non_null_expression assignment_expression augmented_assignment_expression update_expression binary_expression unary_expression ternary_expression
		identifier property_identifier shorthand_property_identifier object pair array string string_fragment escape_sequence template_string
		template_substitution regex regex_pattern regex_flags number true false null undefined
		type_annotation type_identifier predefined_type array_type union_type literal_type generic_type type_arguments`)

	allowedGlobals = syntax.Set("Date Math String Number Boolean RegExp Promise JSON parseInt parseFloat encodeURIComponent")

	runnerMembers = syntax.Set("describe step beforeEach afterEach")

	// playwrightWords are the methods of Playwright and of the language that act only on the page or on values.
	playwrightWords = syntax.Set(`locator getByRole getByLabel getByPlaceholder getByText getByAltText getByTitle getByTestId filter first last nth or and
		frameLocator contentFrame click dblclick tap fill clear type press pressSequentially insertText selectOption selectText check uncheck setChecked
		hover focus blur dragTo scrollIntoViewIfNeeded down up move wheel goto reload goBack goForward url title setViewportSize
		waitFor waitForURL waitForLoadState waitForEvent waitForResponse waitForRequest waitForSelector once accept dismiss message suggestedFilename
		textContent innerText inputValue getAttribute allTextContents allInnerTexts all count isVisible isHidden isEnabled isDisabled isChecked isEditable
		get post put patch delete ok status json text method request route abort fulfill soft poll toPass toBeNull toBeUndefined toBeCloseTo toContainEqual toHaveProperty
		objectContaining arrayContaining stringContaining stringMatching
		now random floor round abs min max toString toFixed toISOString trim toLowerCase toUpperCase includes startsWith endsWith slice split match test
		map some every sort toSorted localeCompare stringify`)

	// guardedCalls are allowed only with arguments that can be read where they stand.
	guardedCalls = syntax.Set("goto get post put patch delete fulfill")

	// These are refused even where a test or the suite declares something of the same name.
	forbiddenVariables = syntax.Set("process require module exports global globalThis eval Function Reflect Proxy Object fetch arguments __dirname __filename")
	forbiddenMembers   = syntax.Set(`constructor prototype call apply bind caller callee arguments env then catch
		evaluate evaluateAll evaluateHandle waitForFunction addScriptTag addStyleTag addInitScript exposeFunction exposeBinding setContent dispatchEvent
		screenshot pdf saveAs path storageState setInputFiles setFiles routeFromHAR tracing video attach toHaveScreenshot toMatchSnapshot
		browser browserType playwright launch launchPersistentContext launchServer connect connectOverCDP newContext newCDPSession cookies fetch
		skip only fixme fail extend force`)
)
