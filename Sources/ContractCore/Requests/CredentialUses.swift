import ContractBase
import GraphQLSyntax

/// Where the text of some operations has credentials: in which variables, and in which literals.
struct CredentialUses: Sendable {
  /// A string or a number.
  struct Literal: Sendable {
    let value: Value
    /// The argument, input field or variable that it is given for.
    let name: Name
    let isCredential: Bool
    let isDefault: Bool
  }

  /// Those that are passed as a credential, whatever their own names.
  private var variables: Set<Name> = []
  /// Those that are passed as a page's cursor, and those that a field named for a credential takes, as `changePassword` does.
  private var cursors: Set<Name> = []
  private(set) var holders: Set<Name> = []
  private(set) var literals: [Literal] = []
  private(set) var selectsCredential = false
  /// What spreads give their fragments' variables.
  private var fragmentArguments: [Value.Member] = []

  init(in operations: [ResolvedOperation]) {
    var seen: Set<ObjectIdentifier> = []
    var fragmentVariables: [VariableDefinition] = []
    for operation in operations {
      add(operation.definition.selectionSet, operation.definition.directives)
      for fragment in operation.fragments.definitions where seen.insert(ObjectIdentifier(fragment)).inserted {
        add(fragment.selectionSet, fragment.directives)
        fragmentVariables += fragment.variables
      }
    }
    // A credential may be handed on through several fragments' variables.
    for _ in 0..<(fragmentArguments.isEmpty ? 0 : Limits.nesting) {
      let (known, count) = (literals, variables.count + holders.count)
      for argument in fragmentArguments {
        add(
          argument.value, for: argument.key, isCredential: isCredential(variable: argument.key),
          inCredential: holders.contains(argument.key), isDefault: false)
      }
      if variables.count + holders.count == count { break }
      literals = known
    }
    for variable in operations.flatMap(\.definition.variables) + fragmentVariables {
      guard let value = variable.defaultValue else { continue }
      add(
        value, for: variable.name, isCredential: isCredential(variable: variable.name),
        inCredential: holders.contains(variable.name), isDefault: true)
    }
  }

  func isCredential(variable: Name) -> Bool {
    variables.contains(variable) || (variable.isCredential && !cursors.contains(variable))
  }

  private mutating func add(_ set: SelectionSet?, _ directives: [Directive]) {
    for directive in directives { add(directive.arguments, inCredential: directive.name.isCredential) }
    for selection in set?.selections ?? [] {
      switch selection {
      case .field(let field):
        let isCredential = field.name.isCredential
        selectsCredential = selectsCredential || isCredential || field.key.isCredential
        add(field.arguments, inCredential: isCredential)
        add(field.selectionSet, field.directives)
      case .inline(let fragment): add(fragment.selectionSet, fragment.directives)
      case .spread(let spread):
        add(nil, spread.directives)
        fragmentArguments += spread.arguments
      }
    }
  }

  private mutating func add(_ arguments: [Value.Member], inCredential: Bool) {
    for argument in arguments {
      let isCredential = argument.key.isCredential(inCredential: inCredential)
      add(argument.value, for: argument.key, isCredential: isCredential, inCredential: inCredential, isDefault: false)
    }
  }

  private mutating func add(_ value: Value, for name: Name, isCredential: Bool, inCredential: Bool, isDefault: Bool) {
    switch value.kind {
    case .variable(let variable):
      if isCredential { variables.insert(variable) }
      if inCredential { holders.insert(variable) }
      if variable.isCredential, Credential.isCursor(name) { cursors.insert(variable) }
    case .string, .number:
      let isCredential = isCredential ? !value.isAmount(named: name) : value.maskingInnerCredentials != nil
      literals.append(Literal(value: value, name: name, isCredential: isCredential, isDefault: isDefault))
    case .list(let items):
      for item in items {
        add(item, for: name, isCredential: isCredential, inCredential: inCredential, isDefault: isDefault)
      }
    case .object(let members):
      for member in members {
        add(
          member.value, for: member.key,
          isCredential: isCredential || member.key.isCredential(inCredential: inCredential), inCredential: inCredential,
          isDefault: isDefault)
      }
    default: break
    }
  }
}
