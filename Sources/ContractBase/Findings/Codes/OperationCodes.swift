extension FindingCode {
  /// Breaches of section 5 of the specification.
  package static let operations: [FindingCode] = [
    .nonExecutableDefinition, .unknownOperationType, .duplicateOperationName, .anonymousOperationNotAlone,
    .subscriptionRootField, .undefinedField, .conflictingFields, .leafSelection, .unknownArgument, .duplicateArgument,
    .missingArgument, .duplicateFragmentName, .unknownType, .fragmentOnLeafType, .unusedFragment, .unknownFragment,
    .fragmentCycle, .impossibleSpread, .invalidValue, .unknownInputField, .duplicateInputField, .missingInputField,
    .unknownDirective, .misplacedDirective, .duplicateDirective, .duplicateVariable, .variableNotInputType,
    .undefinedVariable, .unusedVariable, .variableTypeMismatch, .deprecated,
  ]

  package static let nonExecutableDefinition = FindingCode(
    "non-executable-definition", .error, .selector, .operation("{ count } scalar Date"),
    "A document of operations also defines a part of a schema (GraphQL specification, section 5.1).",
    mend: "Move the definition into the schema's files.")
  package static let unknownOperationType = FindingCode(
    "unknown-operation-type", .error, .selector, .operation("mutation { save }"),
    "The schema has no root type for this kind of operation (GraphQL specification, section 5.2).",
    mend: "Check that this is the right schema, or delete the operation.")
  package static let duplicateOperationName = FindingCode(
    "duplicate-operation-name", .error, .selector, .operation("query A { count } query A { count }"),
    "Two operations of one document have the same name (GraphQL specification, section 5.2). If the two are in "
      + "different files or strings, it is a warning, and only if a contract's `operations` uses that name.",
    mend: "Rename one of the operations.")
  package static let anonymousOperationNotAlone = FindingCode(
    "anonymous-operation-not-alone", .error, .selector, .operation("{ count } query A { count }"),
    "An operation has no name, though its document has other operations (GraphQL specification, section 5.2).",
    mend: "Give the operation a name.")
  package static let subscriptionRootField = FindingCode(
    "subscription-root-field", .error, .selector, .operation("subscription { added { title } removed { title } }"),
    "A subscription must select exactly one root field, with no condition and no introspection (GraphQL specification, section 5.2).",
    mend: "Write a subscription for each root field.")
  package static let undefinedField = FindingCode(
    "undefined-field", .error, .selector, .operation("{ shelf }"),
    "The operation selects a field that the type doesn't have (GraphQL specification, section 5.3).",
    mend: "Correct the field's name, or take it out. If the server has the field, update your copy of the schema.")
  package static let conflictingFields = FindingCode(
    "conflicting-fields", .error, .selector, .operation("{ book(id: 1) { title } book(id: 2) { title } }"),
    "Two fields share a response key, but differ in their names, arguments or types (GraphQL specification, section 5.3).",
    mend: "Give one of the fields an alias.")
  package static let leafSelection = FindingCode(
    "leaf-selection", .error, .selector, .operation("{ books }"),
    "An object, interface or union has no fields selected, or a scalar or enum has some (GraphQL specification, section 5.3).",
    mend: "Select fields of an object, and none of a scalar or an enum.")
  package static let unknownArgument = FindingCode(
    "unknown-argument", .error, .selector, .operation("{ count(max: 1) }"),
    "The field or directive has no argument of this name (GraphQL specification, section 5.4).",
    mend: "Correct the argument's name, or take it out.")
  package static let duplicateArgument = FindingCode(
    "duplicate-argument", .error, .selector, .operation("{ book(id: 1, id: 1) { title } }"),
    "An argument is given twice (GraphQL specification, section 5.4).",
    mend: "Keep one of the two.")
  package static let missingArgument = FindingCode(
    "missing-argument", .error, .selector, .operation("{ book { title } }"),
    "A required argument isn't given (GraphQL specification, section 5.4).",
    mend: "Add the argument.")
  package static let duplicateFragmentName = FindingCode(
    "duplicate-fragment-name", .error, .selector,
    .operation("{ ...F } fragment F on Query { count } fragment F on Query { count }"),
    "Two fragments have the same name (GraphQL specification, section 5.5).",
    mend: "Rename one of the fragments.")
  package static let unknownType = FindingCode(
    "unknown-type", .error, .selector, .operation("{ ... on Shelf { count } }"),
    "The schema has no type of this name (GraphQL specification, section 5.5).",
    mend: "Correct the type's name. If the server has the type, update your copy of the schema.")
  package static let fragmentOnLeafType = FindingCode(
    "fragment-on-leaf-type", .error, .selector, .operation("{ ... on Genre { name } }"),
    "A fragment is on a type that isn't an object, an interface or a union (GraphQL specification, section 5.5).",
    mend: "Select the scalar or the enum with no fragment.")
  package static let unusedFragment = FindingCode(
    "unused-fragment", .warning, .selector, .operation("{ count } fragment F on Book { title }"),
    "No operation spreads this fragment (GraphQL specification, section 5.5), so the faults inside it are warnings too. This is an error "
      + "in a request, and in a Swift string that also holds an operation, since a server refuses those.",
    mend: "Spread the fragment, or delete it.")
  package static let unknownFragment = FindingCode(
    "unknown-fragment", .error, .selector, .operation("{ ...F }"),
    "A fragment is spread that isn't defined (GraphQL specification, section 5.5).",
    mend: "Correct the fragment's name, or add the file that defines it to `operations`.")
  package static let fragmentCycle = FindingCode(
    "fragment-cycle", .error, .selector, .operation("{ ...F } fragment F on Query { ...F }"),
    "A fragment spreads itself, directly or through others (GraphQL specification, section 5.5).",
    mend: "Take out one of the spreads, and write out the levels that the app needs.")
  package static let impossibleSpread = FindingCode(
    "impossible-spread", .error, .selector, .operation("{ ... on Book { title } }"),
    "A fragment is spread where no object can have its type (GraphQL specification, section 5.5).",
    mend: "Move the fragment to a field that can have its type.")
  package static let invalidValue = FindingCode(
    "invalid-value", .error, .selector, .operation("{ book(id: true) { title } }"),
    "A value that is written in the document doesn't fit its type (GraphQL specification, section 5.6).",
    mend: "Write a value of the type that the message names.")
  package static let unknownInputField = FindingCode(
    "unknown-input-field", .error, .selector, .operation("{ books(filter: { genre: NOVEL, year: 1 }) { title } }"),
    "The input object has no field of this name (GraphQL specification, section 5.6).",
    mend: "Correct the field's name, or take it out.")
  package static let duplicateInputField = FindingCode(
    "duplicate-input-field", .error, .selector,
    .operation("{ books(filter: { genre: NOVEL, genre: NOVEL }) { title } }"),
    "An input field is given twice (GraphQL specification, section 5.6).",
    mend: "Keep one of the two.")
  package static let missingInputField = FindingCode(
    "missing-input-field", .error, .selector, .operation("{ books(filter: {}) { title } }"),
    "A required input field isn't given (GraphQL specification, section 5.6).",
    mend: "Add the field.")
  package static let unknownDirective = FindingCode(
    "unknown-directive", .error, .selector, .operation("{ count @cached }"),
    "The schema has no directive of this name (GraphQL specification, section 5.7).",
    mend: "Correct the directive's name. "
      + "If the server takes it all the same, list it under `directives` in `.contracts.yml`.")
  package static let misplacedDirective = FindingCode(
    "misplaced-directive", .error, .selector, .operation("query @skip(if: true) { count }"),
    "A directive stands where its definition doesn't allow it (GraphQL specification, section 5.7).",
    mend: "Move the directive to a place that its definition allows.")
  package static let duplicateDirective = FindingCode(
    "duplicate-directive", .error, .selector, .operation("{ count @skip(if: true) @skip(if: true) }"),
    "A directive that isn't repeatable stands twice in one place (GraphQL specification, section 5.7).",
    mend: "Keep one of the two.")
  package static let duplicateVariable = FindingCode(
    "duplicate-variable", .error, .selector, .operation("query ($id: ID!, $id: ID!) { book(id: $id) { title } }"),
    "An operation declares a variable twice (GraphQL specification, section 5.8).",
    mend: "Keep one of the two.")
  package static let variableNotInputType = FindingCode(
    "variable-not-input-type", .error, .selector, .operation("query ($id: Book) { book(id: $id) { title } }"),
    "A variable's type isn't a scalar, an enum or an input object (GraphQL specification, section 5.8).",
    mend: "Declare the variable with the type of the argument that it is given to.")
  package static let undefinedVariable = FindingCode(
    "undefined-variable", .error, .selector, .operation("{ book(id: $id) { title } }"),
    "A variable is used that the operation doesn't declare (GraphQL specification, section 5.8).",
    mend: "Declare the variable in the operation.")
  package static let unusedVariable = FindingCode(
    "unused-variable", .error, .selector, .operation("query ($id: ID) { count }"),
    "An operation declares a variable and never uses it (GraphQL specification, section 5.8).",
    mend: "Take the variable out of the operation.")
  package static let variableTypeMismatch = FindingCode(
    "variable-type-mismatch", .error, .selector, .operation("query ($id: ID) { book(id: $id) { title } }"),
    "A variable's type doesn't fit the place where it is used (GraphQL specification, section 5.8).",
    mend: "Declare the variable with the type that the message names.")
  package static let deprecated = FindingCode(
    "deprecated", .warning, .selector, .operation("{ books { isbn } }"),
    "The operation uses a part of the schema that is marked `@deprecated`.",
    mend: "Move to the replacement that the schema's reason names.")
}
