/// A query that asks a server for its schema.
package struct IntrospectionQuery: Sendable {
  private var asksForDeprecatedDirectives = false
  private var asksForOneOf = false
  private var asksForDeprecatedInputs = true
  /// How the server spells this field of October 2021. Without it, no field of that edition is asked for.
  private var specifiedBy: String? = "specifiedByURL"

  /// From the fullest to the one that every server accepts. Deprecated inputs come before all else, since an app that
  /// uses one would otherwise be told that it is gone.
  package static let all = [
    IntrospectionQuery(asksForDeprecatedDirectives: true, asksForOneOf: true),
    IntrospectionQuery(asksForOneOf: true),
    IntrospectionQuery(),
    // graphql-js 15
    IntrospectionQuery(specifiedBy: "specifiedByUrl"),
    IntrospectionQuery(specifiedBy: nil),
    IntrospectionQuery(asksForDeprecatedInputs: false),
    IntrospectionQuery(asksForDeprecatedInputs: false, specifiedBy: nil),
  ]

  /// As many wrappers as graphql-js asks for: `[[[[T!]!]!]!]!`.
  private static let wrapperDepth = 9

  package var text: String {
    let has2021 = specifiedBy != nil
    let all = asksForDeprecatedInputs ? "(includeDeprecated: true)" : ""
    let deprecation = "isDeprecated deprecationReason"
    let reference = (0..<Self.wrapperDepth).reduce("kind name") { inner, _ in "kind name ofType { \(inner) }" }
    return """
      query IntrospectionQuery {
        __schema {
          \(has2021 ? "description" : "") queryType { name } mutationType { name } subscriptionType { name }
          directives\(asksForDeprecatedDirectives ? all : "") {
            name description locations \(has2021 ? "isRepeatable" : "") args\(all) { ...Input }
            \(asksForDeprecatedDirectives ? deprecation : "")
          }
          types {
            kind name description \(specifiedBy ?? "") \(asksForOneOf ? "isOneOf" : "")
            fields(includeDeprecated: true) {
              name description args\(all) { ...Input } type { ...Reference } \(deprecation)
            }
            inputFields\(all) { ...Input }
            enumValues(includeDeprecated: true) { name description \(deprecation) }
            interfaces { name }
            possibleTypes { name }
          }
        }
      }
      fragment Input on __InputValue {
        name description type { ...Reference } defaultValue \(asksForDeprecatedInputs ? deprecation : "")
      }
      fragment Reference on __Type { \(reference) }
      """
  }
}
