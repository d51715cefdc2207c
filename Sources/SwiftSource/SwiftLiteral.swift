import ContractBase

/// A string, a sum that may be one, a variable that text is added to, or a dictionary, with what the code around it says of it.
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
  package var mayBeUnfinished = false
  /// Whether it follows `+=`, and the variable that it is assigned to.
  var isAdded = false
  var variable: Name?
  /// Whether it is a variable that more is added to afterwards, so that this may be only a look at it.
  package var isProvisional = false
  package internal(set) var annotation: SwiftAnnotation?

  package var location: Location { expression.location }
  package var isCalledQuery: Bool {
    [label, argument, key].contains { $0?.description.lowercased().hasSuffix("query") == true }
  }
  /// Whether it goes into a variable that some code adds to.
  package var isAddedTo: Bool {
    isAdded
      || variable.map { name in [" +=", ".append("].contains { file.text.bytes.contains("\(name)\($0)") } } == true
  }
  package var isDictionary: Bool { if case .dictionary = expression.form { true } else { false } }

  /// The text that is written before any escape, hole or constant.
  package var lead: ArraySlice<UInt8> {
    var first = expression
    while case .sum(let operands) = first.form, let operand = operands.first { first = operand }
    guard case .string(let string, _) = first.form else { return [] }
    return first.location.source.bytes[string.content.range].prefix { $0 != "\\" && $0 != "%" }
  }

  private var subject: SwiftExpansion.Subject { .init(expression: expression, mode: isDictionary ? .json : .text) }

  /// The start of its text, which is enough to tell what it is. Only constants are followed.
  package func head(with constants: SwiftConstants) -> [UInt8] {
    SwiftExpansion.tracing(expression, of: file, as: subject.mode, constants: constants, cutoff: SwiftWays.headLength)
      .bytes
  }

  /// Whether the start of one of its texts passes a test, with the code that makes them followed too.
  package func hasHead(with constants: SwiftConstants, where test: ([UInt8]) -> Bool) -> Bool {
    SwiftWays.hasHead(of: subject, in: file, constants: constants, where: test)
  }

  /// Its text, with only constants followed.
  package func expanded(with constants: SwiftConstants) throws -> SwiftExpansion {
    try SwiftExpansion(of: subject, in: file, constants: constants)
  }

  /// Its texts. Code that seems never to be reached is read all the same, with only constants followed.
  package func outcomes(with constants: SwiftConstants) throws -> [SwiftWays.Outcome] {
    let found = try SwiftWays.outcomes(of: [subject], in: file, constants: constants)
    return found.isEmpty ? [SwiftWays.Outcome(expansions: [try expanded(with: constants)], way: nil)] : found
  }

  /// Its texts, for each call that the sources make of its function or its struct. None, if they never make that struct.
  package func outcomesByCaller(with constants: SwiftConstants) throws -> [SwiftWays.Outcome] {
    try SwiftWays.outcomes(of: [subject], in: file, constants: constants, tracingCallers: true)
  }
}
