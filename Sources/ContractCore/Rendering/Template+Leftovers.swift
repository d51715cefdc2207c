import GraphQLSyntax

/// What the tags that stayed amount to: Mustache that isn't supported, mistakes, or just text.
extension Template {
  /// A section or a partial.
  struct MustacheUse {
    let location: Location
    /// Whether it names something that there is a value for, so that it can't be prose.
    let isMeant: Bool
  }

  /// The likeliest use of Mustache. A section's tag with no partner is text.
  var mustacheUse: MustacheUse? {
    let closed = Set(leftovers.compactMap { Self.name(in: $0, after: "/") })
    let uses = leftovers.compactMap { tag -> MustacheUse? in
      if Self.name(in: tag, after: ">") != nil { return MustacheUse(location: tag.location, isMeant: tag.isWholeValue) }
      guard let name = Self.name(in: tag, after: "#^"), closed.contains(name) else { return nil }
      let root = name.prefix { $0 != "." }
      return MustacheUse(location: tag.location, isMeant: root == "variables" || data[Name(String(root))] != nil)
    }
    return uses.first(where: \.isMeant) ?? uses.first
  }

  /// A warning for each tag that was plainly meant to be replaced.
  var misspellings: [Finding] {
    leftovers.prefix(100).compactMap { tag in
      let steps = tag.name.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
      guard steps[0].utf8.first?.startsName == true, steps.allSatisfy({ $0.utf8.allSatisfy(\.continuesName) }),
        let reason = reason(forMissing: steps, isWholeValue: tag.isWholeValue)
      else { return nil }
      let message = "{{\(tag.name)}} is sent as it is typed, since \(reason)"
      return Finding(.unknownPlaceholder, message, at: tag.location).naming(tag.name)
    }
  }

  private func reason(forMissing steps: [String], isWholeValue: Bool) -> String? {
    let variables = prompt.operation?.definition.variables.map(\.name) ?? []
    if steps[0] == "variables", steps.count > 1 {
      guard !variables.contains(Name(steps[1])) else {
        return "$\(steps[1]) has no value" + (steps.count > 2 ? " at \(steps.dropFirst(2).joined(separator: "."))" : "")
      }
      let owner = prompt.operation?.title ?? "the request"
      return "\(owner) has no variable $\(steps[1])\(Suggestions.hintOrChoices(for: steps[1], among: variables))"
    }
    let isVariable = variables.contains(Name(steps[steps.count - 1]))
    let isNearVariables = steps.count > 1 && !Suggestions.nearest(to: steps[0], among: ["variables"]).isEmpty
    guard isWholeValue || isVariable || isNearVariables || !data.isEmpty else { return nil }
    let hint =
      isVariable || isNearVariables
      ? "; did you mean {{variables.\(steps[steps.count - 1])}}?"
      : Suggestions.hint(for: steps[0], among: data.map(\.key))
    return "templateData has no such key\(hint)"
  }

  private static func name(in tag: Leftover, after marks: String) -> String? {
    guard let mark = tag.name.utf8.first, marks.utf8.contains(mark) else { return nil }
    let name = tag.name.utf8.dropFirst().text.trimmed
    return name.utf8.first?.startsName == true ? name : nil
  }
}
