/// The queries that ask a server for its schema, from the fullest to the one that every server accepts.
package enum IntrospectionQuery: CaseIterable {
  /// September 2025: adds `isOneOf`.
  case current
  /// Adds deprecated arguments and input fields.
  case withDeprecatedInputs
  /// October 2021: adds the schema's description, `specifiedByURL` and `isRepeatable`.
  case october2021
  case june2018

  package var text: String {
    let has2021 = self != .june2018
    let hasInputs = self == .current || self == .withDeprecatedInputs
    let all = hasInputs ? "(includeDeprecated: true)" : ""
    let deprecation = "isDeprecated deprecationReason"
    let reference = (0..<8).reduce("kind name") { inner, _ in "kind name ofType { \(inner) }" }
    return """
      query IntrospectionQuery {
        __schema {
          \(has2021 ? "description" : "") queryType { name } mutationType { name } subscriptionType { name }
          directives { name description locations \(has2021 ? "isRepeatable" : "") args\(all) { ...Input } }
          types {
            kind name description \(has2021 ? "specifiedByURL" : "") \(self == .current ? "isOneOf" : "")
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
      fragment Input on __InputValue { name description type { ...Reference } defaultValue \(hasInputs ? deprecation : "") }
      fragment Reference on __Type { \(reference) }
      """
  }
}
