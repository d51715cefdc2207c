import ContractBase

/// What the tags that named nothing amount to: mistakes, or just text.
extension Template {
  /// A warning for each partial that isn't there, whatever the body is for.
  var missingPartials: [Finding] {
    leftovers.filter { $0.kind == .partial }.map { tag in
      let message = "there is no template \(tag.name.shortened()).json in the project, so this tag \(fate)"
      return Finding(.unknownPlaceholder, message, at: tag.location).naming(tag.name)
    }
  }

  /// A warning for each placeholder that was plainly meant to be replaced.
  var misspellings: [Finding] {
    leftovers.filter { $0.kind != .partial }.compactMap { tag in
      let steps = tag.name.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
      // In Voodoo's dialect, any other name may be one that the cache is yet to have.
      guard steps[0].utf8.first?.startsName == true, steps.allSatisfy({ $0.utf8.allSatisfy(\.continuesName) }),
        !scope.dialect.isAlwaysMustache || steps[0] == "variables",
        let reason = reason(forMissing: steps, isWholeValue: tag.kind == .variable && tag.location.isWholeValue)
      else { return nil }
      let outcome = tag.kind == .section ? "the section \(tag.name) never varies" : "{{\(tag.name)}} \(fate)"
      return Finding(.unknownPlaceholder, "\(outcome), since \(reason)", at: tag.location).naming(tag.name)
    }
  }

  private var fate: String { scope.dialect.isAlwaysMustache ? "sends nothing" : "is sent as it is typed" }

  private func reason(forMissing steps: [String], isWholeValue: Bool) -> String? {
    let operation = scope.context.operation
    let variables = operation?.definition.variables.map(\.name) ?? []
    let keys = scope.data.members?.map(\.key) ?? []
    if steps[0] == "cache", steps.count > 1 { return "the cache has no \(steps.dropFirst().joined(separator: "."))" }
    if steps[0] == "variables", steps.count > 1 {
      guard !variables.contains(where: { $0.isSpelled(steps[1]) }) else {
        return "$\(steps[1]) has no value" + (steps.count > 2 ? " at \(steps.dropFirst(2).joined(separator: "."))" : "")
      }
      let owner = operation?.title ?? "the request"
      return "\(owner) has no variable $\(steps[1])\(Suggestions.hintOrChoices(for: steps[1], among: variables))"
    }
    let isVariable = variables.contains { $0.isSpelled(steps[steps.count - 1]) }
    let isNearVariables = steps.count > 1 && !Suggestions.nearest(to: steps[0], among: ["variables"]).isEmpty
    guard isWholeValue || isVariable || isNearVariables || !keys.isEmpty else { return nil }
    let hint =
      isVariable || isNearVariables
      ? "; did you mean {{variables.\(steps[steps.count - 1])}}?" : Suggestions.hint(for: steps[0], among: keys)
    return "templateData has no such key\(hint)"
  }
}
