"""CML's grammar, and what to say when a text does not fit it."""

from functools import cache

from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from .syntax import CmlError, Place

GRAMMAR = r"""
start: (_declaration | ";")*
_declaration: range | list | constant | parameter | initial | action | occurrence | definition
            | procedure
range: "type" name "=" sum ".." sum ";"
list: "type" name "=" "{" sum ("," sum)* "}" ";"
constant: "const" name "=" expression ";"
parameter: "parameter" NAME NAME ["=" default] [STRING] ";"
?default: name | number | string | "-" number -> negative
initial: "initially" expression [when] ";"
action: [EXOGENOUS] "action" head ["possible" when] ";"
occurrence: "occurrence" heads "results" "in" expression [when] ";"
definition: "defined" head ["after" heads] (":=" | "=") expression ["where" expression] [when] ";"
procedure: ("proc" | "void") head statement
?when: "when" expression
heads: head ("||" head)*
head: NAME ("(" (_pattern ("," _pattern)*)? ")")?
_pattern: typed | sum
name: NAME

?statement: "{" statement* "}" -> block
          | ";" -> block
          | NAME _arguments? ";" -> call
          | "do" "(" expression ")" ";" -> do
          | "test" "(" expression ")" ";" -> test
          | "choose" statement ("or" statement)+ -> choose
          | "if" "(" expression ")" statement ["else" statement] -> branch
          | "star" statement -> star
          | "while" "(" expression ")" statement -> loop
          | "pick" "(" binders ["by" expression] ")" statement -> pick
binders: binder ("," binder)*
?binder: typed | NAME -> untyped | NAME "in" sum -> listed
typed: NAME NAME

?expression: any | any "?" expression ":" expression -> either
?any: all ("||" all)*
?all: condition ("&&" condition)*
?condition: comparison | negation | "initially" condition -> initially
negation: "!" condition
?comparison: sum | sum comparator (sum | negation) -> operation
?sum: product | sum adder product -> operation
?product: signed | product multiplier signed -> operation
?signed: atom | "-" signed -> negative
?atom: number | string | bracket | over_bracket | over_comparison
     | NAME _arguments? -> reference
     | "(" expression "," expression ("," expression)? ")" -> vector
     | "[" sum "," sum "]" -> interval
     | "|" sum "|" -> length
     | atom PART -> part
bracket: "(" expression ")"
over_bracket.2: QUANTIFIER "(" binders ")" "(" expression ")"
over_comparison: QUANTIFIER "(" binders ")" condition
_arguments: "(" (expression ("," expression)*)? ")"
number: NUMBER
string: STRING
!comparator: "=" | "==" | "!=" | "<" | "<=" | ">" | ">="
!adder: "+" | "-"
!multiplier: "*" | "/" | "%"

EXOGENOUS: "exogenous"
// Only before "(Type x", so that a fluent may still be called count.
QUANTIFIER.2: /(exists|forall|count|sum|min|max)(?=\s*\(\s*[^\W\d][\w-]*\s+[^\W\d])/
// A hyphen joins a name only as in T-Rex.
NAME: /[^\W\d]\w*((?<=[A-Z])-[A-Z][a-z]\w*)*/
PART: /\.[xyz]\b/
NUMBER: /([0-9]+(\.[0-9]+)?|(?<!\.)\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"[^"\n]*"/
COMMENT: /\/\/[^\n]*/ | /\/\*[\s\S]*?\*\//
%ignore COMMENT
%ignore /\s+/
"""
STARTS = "type, const, parameter, initially, action, occurrence, defined or proc"
ADVICE = {
    "&": 'Write "&&" for "and".',
    "and": 'Write "&&" for "and".',
    "|": 'Write "||" for "or".',
    "or": 'Write "||" between conditions. "or" belongs after a statement of "choose".',
    "#": 'Begin a comment with "//".',
    '"': "Close the quotation on the same line.",
}
CLOSERS = {"SEMICOLON": ";", "RPAR": ")", "RSQB": "]", "RBRACE": "}"}


@cache
def grammar() -> Lark:
    return Lark(GRAMMAR, parser="lalr", propagate_positions=True)


def syntax_error(error: UnexpectedInput, text: str, source: str) -> CmlError:
    place = Place(source, error.line, error.column)
    if isinstance(error, UnexpectedCharacters):
        advice = ADVICE.get(error.char, "Remove it.")
        return CmlError(place, f'"{error.char}" has no meaning here. {advice}')
    assert isinstance(error, UnexpectedToken)
    token, accepted = error.token, error.accepts or error.expected
    closer = next((sign for name, sign in CLOSERS.items() if name in accepted), None)
    if token.type == "$END":
        advice = f'Add the missing "{closer}".' if closer else "Finish the last declaration."
        if "RBRACE" in accepted:
            advice = 'Add the missing "}".'
        return CmlError(place, f"The text ends too soon. {advice}")
    if text.startswith("/*", token.start_pos):
        return CmlError(place, 'This comment never ends. Close it with "*/".')
    if "PROC" in accepted:
        return CmlError(place, f'"{token}" cannot begin a declaration. Begin with {STARTS}.')
    if "WHILE" in accepted:
        advice = 'Write a statement, or close the last procedure with "}".'
        return CmlError(place, f'"{token}" was not expected here. {advice}')
    if token not in ADVICE and closer:
        return _missing(closer, token, error, place)
    advice = ADVICE.get(token, f"Write {_choices(accepted)}.")
    return CmlError(place, f'"{token}" was not expected here. {advice}')


def _missing(closer: str, token: Token, error: UnexpectedToken, place: Place) -> CmlError:
    """A sign left off the end of a line is reported on that line."""
    last = error.token_history[-1] if error.token_history else None
    if last is not None and last.end_line < place.line:
        place = Place(place.source, last.end_line, last.end_column)
    return CmlError(place, f'"{token}" was not expected. Is a "{closer}" missing before it?')


def _choices(accepted: set[str]) -> str:
    if "NUMBER" in accepted:
        return "a name, a number or a bracket"
    patterns = [grammar().get_terminal(name).pattern for name in accepted if name != "$END"]
    signs = sorted(f'"{pattern.value}"' for pattern in patterns if pattern.type == "str")
    return " or ".join((["a name"] if "NAME" in accepted else []) + signs)
