extension FindingCode {
  /// Breaches of section 3 of the specification.
  package static let typeSystems: [FindingCode] = [
    .missingQueryRoot, .invalidRootType, .duplicateRootOperation, .duplicateSchemaDefinition, .duplicateType,
    .duplicateField, .duplicateEnumValue, .duplicateArgumentDefinition, .duplicateDirectiveDefinition,
    .executableDefinitionInSchema, .invalidExtension, .reservedName, .emptyType, .wrongTypeKind, .invalidUnionMember,
    .invalidImplementation, .directiveCycle, .invalidDefault, .invalidOneOf, .inputCycle, .deprecatedRequiredInput,
  ]

  package static let missingQueryRoot = FindingCode(
    "missing-query-root", .error, .schema, .definitions("schema { subscription: Subscription }"),
    "The schema has no root type for queries.",
    mend: "Define a type named `Query`, or name the root in `schema { query: ... }`.")
  package static let invalidRootType = FindingCode(
    "invalid-root-type", .error, .schema, .definitions("scalar Mutation"),
    "A root type isn't an object type, or is the root of two kinds of operation.",
    mend: "Give each kind of operation an object type of its own.")
  package static let duplicateRootOperation = FindingCode(
    "duplicate-root-operation", .error, .schema, .definitions("schema { query: Query, query: Query }"),
    "The root type for one kind of operation is named twice.",
    mend: "Keep one of the two.")
  package static let duplicateSchemaDefinition = FindingCode(
    "duplicate-schema-definition", .error, .schema,
    .definitions("schema { query: Query } schema { subscription: Subscription }"),
    "There is more than one `schema` definition.",
    mend: "Keep one definition, and write `extend schema` for the others.")
  package static let duplicateType = FindingCode(
    "duplicate-type", .error, .schema, .definitions("scalar Date scalar Date"),
    "Two types have the same name.",
    mend: "Keep one definition, and write `extend` for the others.")
  package static let duplicateField = FindingCode(
    "duplicate-field", .error, .schema, .definitions("extend type Book { title: String! }"),
    "A type has two fields of the same name.",
    mend: "Keep one of the two.")
  package static let duplicateEnumValue = FindingCode(
    "duplicate-enum-value", .error, .schema, .definitions("extend enum Genre { NOVEL }"),
    "An enum lists a value twice.",
    mend: "Keep one of the two.")
  package static let duplicateArgumentDefinition = FindingCode(
    "duplicate-argument-definition", .error, .schema, .definitions("type Shelf { size(max: Int, max: Int): Int }"),
    "A field or a directive has two arguments of the same name.",
    mend: "Keep one of the two.")
  package static let duplicateDirectiveDefinition = FindingCode(
    "duplicate-directive-definition", .error, .schema,
    .definitions("directive @live on QUERY directive @live on QUERY"),
    "Two directives have the same name.",
    mend: "Keep one of the two.")
  package static let executableDefinitionInSchema = FindingCode(
    "executable-definition-in-schema", .error, .schema, .definitions("{ count }"),
    "The schema holds an operation or a fragment.",
    mend: "Move the operation or the fragment to a file of its own.")
  package static let invalidExtension = FindingCode(
    "invalid-extension", .error, .schema, .definitions("extend type Shelf { size: Int }"),
    "An extension is for a type that isn't defined, or that is of another kind.",
    mend: "Define the type, or extend it with the keyword of its own kind.")
  package static let reservedName = FindingCode(
    "reserved-name", .error, .schema, .definitions("scalar __Date"),
    "A name starts with `__`, which is kept for introspection.",
    mend: "Choose a name that doesn't start with two underscores.")
  package static let emptyType = FindingCode(
    "empty-type", .error, .schema, .definitions("type Shelf"),
    "A type has no fields, members or values.",
    mend: "Give the type a field, a member or a value.")
  package static let wrongTypeKind = FindingCode(
    "wrong-type-kind", .error, .schema, .definitions("input Order { book: Book }"),
    "An output type is used for an input, or an input object for an output.",
    mend: "Use an input object for an input, and an object type for an output.")
  package static let invalidUnionMember = FindingCode(
    "invalid-union-member", .error, .schema, .definitions("union Result = Genre"),
    "A union's member isn't an object type, or is listed twice.",
    mend: "List each object type once, and no other kind of type.")
  package static let invalidImplementation = FindingCode(
    "invalid-implementation", .error, .schema,
    .definitions("interface Node { id: ID } extend type Book implements Node"),
    "A type doesn't fit an interface that it says it implements.",
    mend: "Give the type each of the interface's fields, with the same arguments.")
  package static let directiveCycle = FindingCode(
    "directive-cycle", .error, .schema, .definitions("directive @tag(name: String @tag) on ARGUMENT_DEFINITION"),
    "A directive is used in its own definition, directly or through a type.",
    mend: "Take the directive off its own arguments and their types.")
  package static let invalidDefault = FindingCode(
    "invalid-default", .error, .schema, .definitions("input Page { size: Int = true }"),
    "A default value doesn't fit its type.",
    mend: "Write a default of the declared type.")
  package static let invalidOneOf = FindingCode(
    "invalid-one-of", .error, .schema, .definitions("input Key @oneOf { id: ID! }"),
    "A field of a `@oneOf` input object is non-null or has a default, or an extension adds `@oneOf`.",
    mend: "Make each field nullable, with no default, and put `@oneOf` on the definition.")
  package static let inputCycle = FindingCode(
    "input-cycle", .error, .schema, .definitions("input Page { next: Page! }"),
    "An input object contains itself through non-null fields or defaults, so its value would never end.",
    mend: "Make one of the fields nullable, or take out its default.")
  package static let deprecatedRequiredInput = FindingCode(
    "deprecated-required-input", .error, .schema, .definitions("input Page { size: Int! @deprecated }"),
    "A required argument or input field is deprecated, though no client can stop sending it.",
    mend: "Make it optional first, or take `@deprecated` off.")
}
