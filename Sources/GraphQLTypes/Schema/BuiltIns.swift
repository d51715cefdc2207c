import ContractBase
import GraphQLSyntax

/// What every schema has without declaring it (specification, sections 3.5, 3.13 and 4.2).
package enum BuiltIns {
  package static let source = Source(
    path: "<built-in>",
    text: """
      scalar String scalar Boolean scalar Int scalar Float scalar ID
      directive @skip(if: Boolean!) on FIELD | FRAGMENT_SPREAD | INLINE_FRAGMENT
      directive @include(if: Boolean!) on FIELD | FRAGMENT_SPREAD | INLINE_FRAGMENT
      directive @deprecated(reason: String! = "No longer supported")
        on FIELD_DEFINITION | ARGUMENT_DEFINITION | INPUT_FIELD_DEFINITION | ENUM_VALUE | DIRECTIVE_DEFINITION
      directive @specifiedBy(url: String!) on SCALAR
      directive @oneOf on INPUT_OBJECT
      type __Schema {
        description: String types: [__Type!]! queryType: __Type! mutationType: __Type subscriptionType: __Type
        directives(includeDeprecated: Boolean! = false): [__Directive!]!
      }
      type __Type {
        kind: __TypeKind! name: String description: String specifiedByURL: String
        fields(includeDeprecated: Boolean! = false): [__Field!] interfaces: [__Type!] possibleTypes: [__Type!]
        enumValues(includeDeprecated: Boolean! = false): [__EnumValue!]
        inputFields(includeDeprecated: Boolean! = false): [__InputValue!] ofType: __Type isOneOf: Boolean
      }
      enum __TypeKind { SCALAR OBJECT INTERFACE UNION ENUM INPUT_OBJECT LIST NON_NULL }
      type __Field {
        name: String! description: String args(includeDeprecated: Boolean! = false): [__InputValue!]! type: __Type!
        isDeprecated: Boolean! deprecationReason: String
      }
      type __InputValue {
        name: String! description: String type: __Type! defaultValue: String isDeprecated: Boolean!
        deprecationReason: String
      }
      type __EnumValue { name: String! description: String isDeprecated: Boolean! deprecationReason: String }
      type __Directive {
        name: String! description: String isRepeatable: Boolean! locations: [__DirectiveLocation!]!
        args(includeDeprecated: Boolean! = false): [__InputValue!]! isDeprecated: Boolean! deprecationReason: String
      }
      enum __DirectiveLocation { \(DirectiveLocation.allCases.map(\.rawValue).joined(separator: " ")) }
      """)

  static let document = parsed(source)

  static let metaFields = parsed(
    Source(
      path: source.path, text: "type Meta { __typename: String! __schema: __Schema! __type(name: String!): __Type }")
  ).types.flatMap(\.members)

  /// `@defer` and `@stream`, as they are where a schema doesn't declare them for operations.
  static let incrementalDirectives = parsed(
    Source(
      path: source.path,
      text: """
        directive @defer(if: Boolean! = true, label: String) on FRAGMENT_SPREAD | INLINE_FRAGMENT
        directive @stream(if: Boolean! = true, label: String, initialCount: Int! = 0) on FIELD
        """)
  ).directives

  /// For `@stream`'s count, in a schema that has no `Int` of its own.
  static let int = NamedType(
    TypeDefinition(kind: .scalar, name: NameUse(.int, at: source.start)), memberIndex: NameIndex(), possibleTypes: [],
    isBuiltIn: true)

  /// Scalars that a schema has only if it refers to them.
  static let optionalScalars: [Name] = [.int, .float, .id]

  /// Scalars that AppSync and Apollo Federation supply, so their users' files don't declare them.
  static let vendorScalars = Set(
    [
      "AWSDate", "AWSTime", "AWSDateTime", "AWSTimestamp", "AWSEmail", "AWSJSON", "AWSURL", "AWSPhone", "AWSIPAddress",
      "_Any", "_FieldSet", "FieldSet", "federation__FieldSet", "link__Import",
    ].map(Name.init))

  package static func isType(_ name: Name) -> Bool { document.types.contains { $0.name == name } }

  package static func isDirective(_ name: Name) -> Bool { document.directives.contains { $0.name == name } }

  /// Whether `location` is in this text rather than in a file of the user's.
  package static func contains(_ location: Location) -> Bool { location.source.path == source.path }

  private static func parsed(_ source: Source) -> Document { (try? Parser.parse(source)) ?? Document(source: source) }
}
