import ContractBase
import GraphQLSyntax

/// The directives with which a lock says how the app uses what it holds. Where one is absent the worst is assumed, which
/// is how a lock that was written without it is read.
package enum LockMarker {
  package static let unused = Name("lock_unused")
  package static let narrowed = Name("lock_narrowed")
  package static let merged = Name("lock_merged")
  package static let sent = Name("lock_sent")
  package static let maybeOneOf = Name("lock_maybe_one_of")

  package static let to = Name("to")
  package static let with = Name("with")
  package static let always = Name("always")
  package static let nonNull = Name("nonNull")
  package static let oneField = Name("oneField")

  private static let definitions = """
    directive @\(narrowed)(\(to): [String!]!) on INTERFACE | UNION
    directive @\(unused) on SCALAR | OBJECT | ARGUMENT_DEFINITION | ENUM | ENUM_VALUE | INPUT_OBJECT | INPUT_FIELD_DEFINITION
    directive @\(merged)(\(with): [String!]!) on FIELD_DEFINITION
    directive @\(sent)(\(always): Boolean, \(nonNull): [Int!], \(oneField): Boolean)
      on ARGUMENT_DEFINITION | INPUT_OBJECT | INPUT_FIELD_DEFINITION
    directive @\(maybeOneOf) on INPUT_OBJECT
    directive @\(Name.semanticNonNull)(\(Name.levels): [Int!]! = [0]) on FIELD_DEFINITION
    """

  /// The definitions of the first two, and of whichever others are used.
  package static func definitions(used: Set<Name>) -> [DirectiveDefinition] {
    let all = (try? Parser.parse(Source(path: "", text: definitions)))?.directives ?? []
    return all.filter { $0.name == narrowed || $0.name == unused || used.contains($0.name) }
  }

  package static func includes(_ directive: Name) -> Bool {
    [unused, narrowed, merged, sent, maybeOneOf].contains(directive)
  }
}

extension NamedType {
  /// In a lock: whether it came from introspection that didn't say if it is `@oneOf`.
  package var mayBeOneOf: Bool { kind == .input && definition.directives[LockMarker.maybeOneOf] != nil }
}
