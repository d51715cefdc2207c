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
    "The schema has no root type for queries.")
  package static let invalidRootType = FindingCode(
    "invalid-root-type", .error, .schema, .definitions("scalar Mutation"),
    "A root type isn't an object type, or is the root of two kinds of operation.")
  package static let duplicateRootOperation = FindingCode(
    "duplicate-root-operation", .error, .schema, .definitions("schema { query: Query, query: Query }"),
    "The root type for one kind of operation is named twice.")
  package static let duplicateSchemaDefinition = FindingCode(
    "duplicate-schema-definition", .error, .schema,
    .definitions("schema { query: Query } schema { subscription: Subscription }"),
    "There is more than one `schema` definition.")
  package static let duplicateType = FindingCode(
    "duplicate-type", .error, .schema, .definitions("scalar Date scalar Date"),
    "Two types have the same name.")
  package static let duplicateField = FindingCode(
    "duplicate-field", .error, .schema, .definitions("extend type Book { title: String! }"),
    "A type has two fields of the same name.")
  package static let duplicateEnumValue = FindingCode(
    "duplicate-enum-value", .error, .schema, .definitions("extend enum Genre { NOVEL }"),
    "An enum lists a value twice.")
  package static let duplicateArgumentDefinition = FindingCode(
    "duplicate-argument-definition", .error, .schema, .definitions("type Shelf { size(max: Int, max: Int): Int }"),
    "A field or a directive has two arguments of the same name.")
  package static let duplicateDirectiveDefinition = FindingCode(
    "duplicate-directive-definition", .error, .schema,
    .definitions("directive @live on QUERY directive @live on QUERY"),
    "Two directives have the same name.")
  package static let executableDefinitionInSchema = FindingCode(
    "executable-definition-in-schema", .error, .schema, .definitions("{ count }"),
    "The schema holds an operation or a fragment.")
  package static let invalidExtension = FindingCode(
    "invalid-extension", .error, .schema, .definitions("extend type Shelf { size: Int }"),
    "An extension is for a type that isn't defined, or that is of another kind.")
  package static let reservedName = FindingCode(
    "reserved-name", .error, .schema, .definitions("scalar __Date"),
    "A name starts with `__`, which is kept for introspection.")
  package static let emptyType = FindingCode(
    "empty-type", .error, .schema, .definitions("type Shelf"),
    "A type has no fields, members or values.")
  package static let wrongTypeKind = FindingCode(
    "wrong-type-kind", .error, .schema, .definitions("input Order { book: Book }"),
    "An output type is used for an input, or an input object for an output.")
  package static let invalidUnionMember = FindingCode(
    "invalid-union-member", .error, .schema, .definitions("union Result = Genre"),
    "A union's member isn't an object type, or is listed twice.")
  package static let invalidImplementation = FindingCode(
    "invalid-implementation", .error, .schema,
    .definitions("interface Node { id: ID } extend type Book implements Node"),
    "A type doesn't fit an interface that it says it implements.")
  package static let directiveCycle = FindingCode(
    "directive-cycle", .error, .schema, .definitions("directive @tag(name: String @tag) on ARGUMENT_DEFINITION"),
    "A directive is used in its own definition, directly or through a type.")
  package static let invalidDefault = FindingCode(
    "invalid-default", .error, .schema, .definitions("input Page { size: Int = true }"),
    "A default value doesn't fit its type.")
  package static let invalidOneOf = FindingCode(
    "invalid-one-of", .error, .schema, .definitions("input Key @oneOf { id: ID! }"),
    "A field of a `@oneOf` input object is non-null or has a default, or an extension adds `@oneOf`.")
  package static let inputCycle = FindingCode(
    "input-cycle", .error, .schema, .definitions("input Page { next: Page! }"),
    "An input object contains itself through non-null fields or defaults, so its value would never end.")
  package static let deprecatedRequiredInput = FindingCode(
    "deprecated-required-input", .error, .schema, .definitions("input Page { size: Int! @deprecated }"),
    "A required argument or input field is deprecated, though no client can stop sending it.")
}
