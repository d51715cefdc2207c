extension FindingCode {
  /// What keeps the app's Swift from decoding a reply that the schema allows.
  package static let models: [FindingCode] = [
    .modelNotOptional, .modelUnselectedKey, .modelWrongType, .modelMissingCase, .modelClosedEnum, .staleGeneratedCode,
  ]

  package static let modelNotOptional = FindingCode(
    "model-not-optional", .error, .model, .model("let genre: String"),
    "A field may be null or absent, and the property that reads it isn't optional. This is a warning where [a null "
      + "comes only with an error](models.md#nulls-that-come-only-with-an-error).",
    mend: "Make the property optional.")
  package static let modelUnselectedKey = FindingCode(
    "model-unselected-key", .error, .model, .model("let title: String; let isbn: String"),
    "A model requires a key that the operation doesn't select, so every reply throws. This is a warning for an "
      + "optional property that none of the model's operations selects, since it is always nil.",
    mend: "Select the field in the operation, or take the property out of the model.")
  package static let modelWrongType = FindingCode(
    "model-wrong-type", .error, .model, .model("let title: Int"),
    "A property can't hold its field: `Int` for a `Float` or an `ID`, an array for an object, or `UInt8` for an "
      + "`Int`. This is a warning for `UInt` and the like, which throw only on a negative number.",
    mend: "Give the property a type that can hold the field.")
  package static let modelMissingCase = FindingCode(
    "model-missing-case", .error, .model,
    .model("let genre: Genre?", beside: "enum Genre: String, Decodable { case NOVEL }"),
    "An enum that has no fallback lacks one of the schema's values, or a `switch` on `__typename` lacks a possible "
      + "type.",
    mend: "Add the case, or give the enum a fallback for values that it doesn't know.")
  package static let modelClosedEnum = FindingCode(
    "model-closed-enum", .warning, .model,
    .model("let genre: Genre?", beside: "enum Genre: String, Decodable { case NOVEL, POETRY }"),
    "An enum or a `switch` has all of today's values, and will throw on one that the server adds.",
    mend: "Decode a value that the enum doesn't know as a fallback case.")
  package static let staleGeneratedCode = FindingCode(
    "stale-generated-code", .error, .model,
    .file(
      "BookQuery.graphql.swift", #"let operationDocument = "query Book($id: ID!) { book(id: $id) { title } }""#,
      arguments: "--sources BookQuery.graphql.swift"),
    "[Apollo's generated code](models.md#apollo-ios) differs from its `.graphql` file, or can't hold what the schema "
      + "now allows, or an operation has none.",
    mend: "Run Apollo's code generator again, and commit what it writes.")
}
