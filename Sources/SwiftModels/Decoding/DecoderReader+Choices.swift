import ContractBase
import SwiftSource

/// A `switch` on a decoded string, or a chain of `if`s that compare one.
extension DecoderReader {
  private struct Arm {
    /// Nil for `default`, and for the last `else`.
    let patterns: [Range<Int>]?
    let statements: ArraySlice<Statement>
  }

  /// False unless the tokens are such a choice, and each of its arms is understood.
  mutating func readChoice(in range: Range<Int>, _ context: Context) -> Bool {
    let keyword = tokens.text(at: range.lowerBound)
    guard context.isCertain, context.depth < Limits.nesting,
      let (compared, arms) = keyword == "switch" ? arms(ofSwitch: range) : keyword == "if" ? arms(ofIf: range) : nil
    else { return false }
    var trial = self
    guard case .decoded(let read, let written) = trial.read(expression: compared, context) else { return false }
    var rawValues: KeyNames?
    if case .declared(.code(let enumeration), _) = decodings.lookup.resolve(BoundType(written)) {
      rawValues = decodings.rawValues(of: enumeration)
    }
    // No arm is read before all are understood, or nested ones would be read over and over.
    let values = arms.map { arm in arm.patterns?.compactMap { value(of: $0, rawValues: rawValues) } }
    guard zip(arms, values).allSatisfy({ $0.patterns?.count == $1?.count }) else { return false }
    self = trial
    var cases: [String: [DecodingStep]] = [:]
    var otherwise: [DecodingStep] = []
    var throwsOtherwise = false
    for (arm, values) in zip(arms, values) {
      var branch = trial
      branch.steps = []
      branch.read(arm.statements, context.inner)
      // The arm may have given a variable another value.
      variables = variables.filter { branch.variables[$0.key] != nil }
      if let values {
        for value in values where cases[value] == nil { cases[value] = branch.steps }
      } else {
        throwsOtherwise = arm.statements.contains { Self.endings.contains($0.keyword) }
        otherwise = throwsOtherwise ? [] : branch.steps
      }
    }
    let choices = Choices(
      values: Set(cases.keys), title: "the \(keyword) in \(decodings.title(of: type))",
      location: tokens.location(at: range.lowerBound))
    guard var subject = read else {
      steps +=
        [.perhaps(cases.keys.sorted().flatMap { cases[$0] ?? [] } + otherwise)]
        + (throwsOtherwise ? [.oneOf(choices)] : [])
      return true
    }
    steps.append(.branch(Branching(subject: subject, cases: cases, otherwise: otherwise)))
    subject.content = [.oneOf(choices)]
    if throwsOtherwise { steps.append(.key(subject)) }
    return true
  }

  private func arms(ofSwitch range: Range<Int>) -> (compared: Range<Int>, arms: [Arm])? {
    guard let body = tokens.brace(in: range), body > range.lowerBound + 1 else { return nil }
    let statements = syntax.statements(in: body)
    let labels = statements.indices.filter { statements[$0].isLabel }
    guard labels.allSatisfy({ !statements[$0].isConditional && !statements[$0].rest.isEmpty }) else { return nil }
    let arms = zip(labels, labels.dropFirst() + [statements.count]).map { label, end in
      let patterns =
        statements[label].keyword == "case" ? tokens.split(statements[label].rest.dropLast(), at: ",") : nil
      return Arm(patterns: patterns, statements: statements[(label + 1)..<end])
    }
    return (range.lowerBound + 1..<body, arms)
  }

  /// `if name == "A" {} else if name == "B" {} else {}`
  private func arms(ofIf range: Range<Int>) -> (compared: Range<Int>, arms: [Arm])? {
    guard let name = tokens.name(at: range.lowerBound + 1) else { return nil }
    var arms: [Arm] = []
    var start = range.lowerBound
    while start < range.upperBound {
      guard let body = tokens.brace(in: start..<range.upperBound) else { return nil }
      let isComparison =
        tokens.has("if", asNameAt: start) && tokens.name(at: start + 1) == name && tokens.text(at: start + 2) == "=="
      guard body == start || (isComparison && body > start + 3) else { return nil }
      arms.append(Arm(patterns: body == start ? nil : [start + 3..<body], statements: syntax.statements(in: body)[...]))
      start = tokens[body].last + 2
      guard start > range.upperBound || tokens.has("else", asNameAt: start - 1) else { return nil }
    }
    return (range.lowerBound + 1..<range.lowerBound + 2, arms)
  }

  /// The string of `"A"` or of `.a`.
  private func value(of pattern: Range<Int>, rawValues: KeyNames?) -> String? {
    if pattern.count == 1 { return tokens.plainString(at: pattern.lowerBound) }
    guard pattern.count == 2, tokens.has(".", at: pattern.lowerBound) else { return nil }
    return tokens.name(at: pattern.lowerBound + 1).flatMap { rawValues?[$0] }
  }
}
