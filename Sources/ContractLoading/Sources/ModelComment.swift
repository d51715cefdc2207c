import ContractBase
import GraphQLSyntax

/// A `// contracts: operation NAME` above a type, which may be that operation's model.
package struct ModelComment: Sendable {
  package let operation: NameUse
  /// The type's `struct`, `class`, `enum` or `typealias`.
  package let keyword: Location
  /// Whether the type holds a reply, which the comment may be meant for.
  package let coversReply: Bool
}
