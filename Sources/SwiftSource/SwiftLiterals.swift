import ContractBase

/// The literals and the annotations of one file.
package struct SwiftLiterals {
  package private(set) var literals: [SwiftLiteral] = []
  package private(set) var isIgnored = false
  /// Warnings for comments that are nearly annotations.
  package private(set) var faults: [Finding] = []

  private static let editors = ["replacing", "appending"]

  private let file: SwiftFile
  package private(set) var annotations: [SwiftAnnotation] = []
  /// For each token, the position of the innermost annotation that covers it.
  private var covers: [Int?] = []

  package init(in file: SwiftFile, constants: SwiftConstants) {
    self.file = file
    let tokens = file.tokens
    for comment in tokens.comments {
      do { annotations += try SwiftAnnotation(comment, in: tokens).map { [$0] } ?? [] } catch {
        faults.append(Finding(error))
      }
    }
    isIgnored = annotations.contains { if case .ignoreFile = $0.order { true } else { false } }
    var waiting = annotations.indices.sorted { annotations[$0].range.lowerBound < annotations[$1].range.lowerBound }[
      ...]
    var active: [Int] = []
    for position in 0..<(annotations.isEmpty ? 0 : tokens.count) {
      while let next = waiting.first, annotations[next].range.lowerBound <= position {
        active.append(waiting.removeFirst())
      }
      while let last = active.last, annotations[last].range.upperBound <= position { active.removeLast() }
      covers.append(active.last)
    }
    for (index, code) in tokens.withInterpolations.enumerated() { addLiterals(in: code, isInString: index > 0) }
    addVariables(constants: constants)
    literals.sort { $0.location.span.start < $1.location.span.start }
  }

  /// The innermost comment that covers a place.
  package func annotation(at place: Location) -> SwiftAnnotation? {
    covers.isEmpty ? nil : covers[file.syntax.position(of: place.span.start)].map { annotations[$0] }
  }

  private mutating func addLiterals(in tokens: SwiftTokens, isInString: Bool) {
    var later: Set<Int> = []
    var openLists = 0
    for position in 0..<tokens.count where !isInString || !tokens.strings.isEmpty {
      if tokens.has("]", at: position) { openLists = max(openLists - 1, 0) }
      if openLists <= Limits.nesting, tokens.startsLiteral(position), !later.contains(position) {
        let operands = tokens.operands(from: position)
        later.formUnion(operands.dropFirst().map(\.lowerBound))
        add(operands, in: tokens, isInString: isInString)
      }
      if tokens.has("[", at: position) { openLists += 1 }
    }
  }

  private mutating func add(_ operands: [Range<Int>], in tokens: SwiftTokens, isInString: Bool) {
    let start = operands[0].lowerBound
    let end = operands[operands.count - 1].upperBound
    guard operands.count > 1 || tokens.string(at: start) != nil || tokens.has("[", at: start) else { return }
    // `a = a + b` adds to a variable, which is read where it is whole.
    if tokens.name(at: start) != nil, case .addition(start + 2) = SwiftVariable.change(at: start - 2, in: tokens) {
      return
    }
    let close = tokens[start].last
    let method = operands.count == 1 && close + 1 < end ? tokens.name(at: close + 2)?.description : nil
    let joined = tokens.endOfJoining(from: close + 1, upTo: end)
    // What follows a lone literal, such as `.data(using:)`, is no part of it.
    let expression = tokens.expression(in: start..<(operands.count > 1 ? end : joined ?? close + 1))
    switch expression.form {
    case .string, .sum, .dictionary: break
    case .unknown where joined != nil: break
    default: return
    }
    let label = isInString ? nil : file.syntax.outline.labels[start]
    var literal = literal(expression, at: start, in: tokens, label: label?.name)
    literal.isAdded = tokens.text(at: start - 1) == "+="
    literal.mayBeUnfinished = label?.isVariable == true || literal.isAdded || Self.isEditor(method)
    literal.variable =
      label.map { $0.isVariable ? $0.name : nil } ?? (tokens.has("=", at: start - 1) ? tokens.name(at: start - 2) : nil)
    literals.append(literal)
  }

  private static func isEditor(_ method: String?) -> Bool { editors.contains { method?.hasPrefix($0) == true } }

  private func literal(_ expression: SwiftExpression, at start: Int, in tokens: SwiftTokens, label: Name?)
    -> SwiftLiteral
  {
    let isLabelled = tokens.has(":", at: start - 1)
    return SwiftLiteral(
      file: file, expression: expression,
      function: file.syntax.outline.function(around: file.syntax.position(of: expression.location.span.start)),
      label: label, argument: isLabelled ? tokens.name(at: start - 2) : nil,
      key: isLabelled ? tokens.string(at: start - 2).map { Name(tokens.source[$0.content].bytes.text) } : nil,
      annotation: annotation(at: expression.location))
  }

  /// Each read of a variable that a function adds to, but for those in a sum, which is a literal already.
  private mutating func addVariables(constants: SwiftConstants) {
    let tokens = file.tokens
    var seen: Set<SwiftBinding.ID> = []
    for position in 0..<tokens.count where !tokens.has(".", at: position - 1) {
      guard let name = tokens.name(at: position), SwiftVariable.change(at: position, in: tokens)?.builds == true,
        let binding = constants.local(name, at: tokens[position].span.start, in: file),
        let keyword = binding.declaration.keyword, seen.insert(binding.id).inserted
      else { continue }
      let variable = constants.variable(binding)
      for read in variable.reads where !tokens.has("+", at: read - 1) {
        let end = tokens.endOfOperand(from: read)
        guard !tokens.has("+", at: end) else { continue }
        let joined = tokens.endOfJoining(from: read + 1, upTo: end)
        var literal = literal(tokens.expression(in: read..<(joined ?? read + 1)), at: read, in: tokens, label: name)
        literal.annotation = annotation(at: tokens.location(at: keyword)) ?? literal.annotation
        let editor = (joined ?? read + 1) + 1
        // To take out line breaks leaves a document as it was.
        literal.mayBeUnfinished =
          editor < end && Self.isEditor(tokens.name(at: editor)?.description)
          && tokens.arguments(ofCallAt: editor).first.flatMap { tokens.plainString(at: $0.value.lowerBound) }?.trimmed
            .isEmpty != true
        let block = file.syntax.outline.scopes(around: read)[0].brace.map(file.syntax.statements)
        let after = block?.drop { $0.range.upperBound <= read }.prefix { !$0.isLabel }
        let next = variable.changes(in: read..<tokens.count).first?.position
        literal.isProvisional =
          next.map { next in after?.contains { $0.keyword == "return" && $0.head < next } != true } ?? false
        literals.append(literal)
      }
    }
  }
}

extension SwiftTokens {
  fileprivate func startsLiteral(_ position: Int) -> Bool {
    // A name counts only as the start of a sum.
    if case .name = kind(at: position) {
      return !has(".", at: position - 1) && has("+", at: endOfOperand(from: position))
    }
    let isSubscript = isAttached(position) && (name(at: position - 1) != nil || has(anyOf: ")]?!", at: position - 1))
    return string(at: position) != nil || (has(anyOf: "[(", at: position) && !isSubscript)
  }

  /// Where the call of `joined` ends, if the members that follow an operand have one.
  fileprivate func endOfJoining(from start: Int, upTo end: Int) -> Int? {
    outermost(in: start..<max(start, end)).first { has("joined", asNameAt: $0) && has("(", at: $0 + 1) }.map {
      self[$0 + 1].last + 1
    }
  }
}
