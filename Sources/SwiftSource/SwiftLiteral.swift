import ContractBase

/// A string, a sum that may be one, or a dictionary, with what the code around it says of it.
package struct SwiftLiteral: Sendable {
  let file: SwiftFile
  let expression: SwiftExpression
  /// The function that it is in.
  package let function: Name?
  /// The constant or the variable that it is given to.
  package let label: Name?
  /// The label of the argument that it is.
  package let argument: Name?
  /// Its key, if it is a value of a dictionary literal.
  package let key: Name?
  /// Whether the code may go on to change the text, so that it needn't be whole here.
  package let mayBeUnfinished: Bool
  package let annotation: SwiftAnnotation?

  package var location: Location { expression.location }
  package var isCalledQuery: Bool {
    [label, argument, key].contains { $0?.description.lowercased().hasSuffix("query") == true }
  }
  package var isDictionary: Bool { if case .dictionary = expression.form { true } else { false } }

  /// The text that is written before any escape, hole or constant.
  package var lead: ArraySlice<UInt8> {
    var first = expression
    while case .sum(let operands) = first.form, let operand = operands.first { first = operand }
    guard case .string(let string, _) = first.form else { return [] }
    return first.location.source.bytes[string.content.range].prefix { $0 != "\\" && $0 != "%" }
  }

  /// The start of its text, which is enough to tell what it is.
  package func head(with constants: SwiftConstants) -> [UInt8] { SwiftExpansion.head(of: self, constants: constants) }

  package func expanded(with constants: SwiftConstants) throws -> SwiftExpansion {
    try SwiftExpansion.whole(of: self, constants: constants)
  }
}

/// The literals and the annotations of one file.
package struct SwiftLiterals {
  package private(set) var literals: [SwiftLiteral] = []
  package private(set) var isIgnored = false
  /// Warnings for comments that are nearly annotations.
  package private(set) var faults: [Finding] = []

  private static let editors = ["replacing", "appending"]

  private let file: SwiftFile
  private let tokens: SwiftTokens
  package private(set) var annotations: [SwiftAnnotation] = []

  package init(in file: SwiftFile) {
    self.file = file
    tokens = file.syntax.tokens
    for comment in tokens.comments {
      do { annotations += try SwiftAnnotation(comment, in: tokens).map { [$0] } ?? [] } catch {
        faults.append(Finding(error))
      }
    }
    isIgnored = annotations.contains { if case .ignoreFile = $0.order { true } else { false } }
    var waiting = annotations.sorted { $0.range.lowerBound < $1.range.lowerBound }[...]
    var active: [SwiftAnnotation] = []
    var later: Set<Int> = []
    var openLists = 0
    for position in 0..<tokens.count {
      while waiting.first?.range.lowerBound ?? .max <= position { active.append(waiting.removeFirst()) }
      while let last = active.last, last.range.upperBound <= position { active.removeLast() }
      if tokens.has("]", at: position) { openLists = max(openLists - 1, 0) }
      if openLists <= Limits.nesting, startsOperand(position), !later.contains(position) {
        let operands = tokens.operands(from: position)
        later.formUnion(operands.dropFirst().map(\.lowerBound))
        add(operands, under: active.last)
      }
      if tokens.has("[", at: position) { openLists += 1 }
    }
  }

  private func startsOperand(_ position: Int) -> Bool {
    // A name counts only as the start of a sum.
    if case .name = tokens.kind(at: position) {
      return !tokens.has(".", at: position - 1) && tokens.has("+", at: tokens.endOfOperand(from: position))
    }
    let isSubscript =
      tokens.isAttached(position)
      && (tokens.name(at: position - 1) != nil || tokens.has(anyOf: ")]?!", at: position - 1))
    return tokens.string(at: position) != nil || (tokens.has(anyOf: "[(", at: position) && !isSubscript)
  }

  private mutating func add(_ operands: [Range<Int>], under annotation: SwiftAnnotation?) {
    let start = operands[0].lowerBound
    let end = operands[operands.count - 1].upperBound
    guard operands.count > 1 || tokens.string(at: start) != nil || tokens.has("[", at: start) else { return }
    let close = tokens[start].last
    let method = operands.count == 1 && close + 1 < end ? tokens.name(at: close + 2)?.description : nil
    // What follows a lone literal, such as `.data(using:)`, is no part of it.
    let expression = tokens.expression(in: start..<(operands.count > 1 || method == "joined" ? end : close + 1))
    switch expression.form {
    case .string, .sum, .dictionary: break
    default: return
    }
    let outline = file.syntax.outline
    let label = outline.labels[start]
    let isLabelled = tokens.has(":", at: start - 1)
    let isAppended = start > 0 && tokens.location(of: start - 1..<start).bytes.elementsEqual("+=".utf8)
    literals.append(
      SwiftLiteral(
        file: file, expression: expression, function: outline.function(around: start), label: label?.name,
        argument: isLabelled ? tokens.name(at: start - 2) : nil,
        key: isLabelled ? tokens.string(at: start - 2).map { Name(tokens.source[$0.content].bytes.text) } : nil,
        mayBeUnfinished: label?.isVariable == true || isAppended
          || Self.editors.contains { method?.hasPrefix($0) == true },
        annotation: annotation))
  }
}
