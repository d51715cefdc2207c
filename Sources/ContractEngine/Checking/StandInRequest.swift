import ContractBase
import ContractCore
import ContractReplies
import GraphQLTypes

/// The variables that a dry run has in place of a request's: those that are pinned, and samples of the others.
final class StandInRequest: Sendable {
  private let target: Execution?
  private let project: Project
  private let known: Locked<[Value.Member]>

  init(for target: Execution?, of contract: Contract, in project: Project) {
    self.target = target
    self.project = project
    var variables = target?.values ?? contract.variables
    for variable in target?.variables ?? [] where variable.isRequired && variables[variable.name] == nil {
      variables.append(Value.Member(variable.name, project.sample(of: variable) ?? Value(.null)))
    }
    known = Locked(variables)
  }

  /// Those that a request needs, and those that a reply has asked for since.
  var variables: [Value.Member] { known.withLock { $0 } }
  var purpose: RenderContext.Purpose { .dryRun(target?.operation, variable: value) }

  @Sendable private func value(of name: Name, reaching path: ArraySlice<String>) -> Value? {
    let declared = target?.variables.first { $0.name == name }
    // Where the operation isn't known, neither is the variable's type, so its place in the body takes anything.
    guard var value = variables[name] ?? declared.flatMap(project.sample) else {
      return target?.app == nil ? Value(.variable(name)) : nil
    }
    if let type = declared?.type {
      value = project.samples.input(value, of: type, reaching: path)
      // A custom scalar may be JSON of any shape.
      if !path.isEmpty, value.members == nil, project.schema[type.name]?.isCustomScalar == true {
        return Value(.variable(name))
      }
    }
    known.withLock { known in
      if let index = known.firstIndex(where: { $0.key == name }) {
        known[index].value = value
      } else {
        known.append(Value.Member(name, value))
      }
    }
    return value
  }
}

extension Project {
  fileprivate func sample(of variable: VariableSignature) -> Value? {
    variable.type.map { samples.input($0, named: variable.name) }
  }
}
