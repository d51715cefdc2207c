import ContractBase

/// An expression, and the call in which it is worked out.
struct SwiftOperand {
  let place: Location
  let frame: SwiftFrame
  /// Whether it is one item of a list, where a whole list might stand.
  var isItem = false
  /// The constant whose value it is.
  var constant: SwiftConstants.Constant?
}

/// One call of a function, or one reading of a property.
final class SwiftFrame {
  let file: SwiftFile
  /// The same for the same call on every path.
  let id: String
  /// The position of the function's opening brace.
  let body: Int?
  let arguments: [Name: SwiftOperand]
  /// What `self` is, unless it is that of the code that is asked about.
  let receiver: SwiftOperand?
  /// The parameters of the closures that were entered, which the outline doesn't have inside `\(...)`.
  let hidden: Set<Name>
  let depth: Int

  init(
    in file: SwiftFile, id: String = "", body: Int? = nil, arguments: [Name: SwiftOperand] = [:],
    receiver: SwiftOperand? = nil, hidden: Set<Name> = [], calledFrom caller: SwiftFrame? = nil
  ) {
    self.file = file
    self.id = id
    self.body = body
    self.arguments = arguments
    self.receiver = receiver
    self.hidden = hidden
    depth = caller.map { $0.depth + 1 } ?? 0
  }

  func hiding(_ names: [Name]) -> SwiftFrame {
    SwiftFrame(
      in: file, id: id, body: body, arguments: arguments, receiver: receiver, hidden: hidden.union(names),
      calledFrom: self)
  }
}

/// Tokens, as one call runs them.
struct SwiftContext {
  let tokens: SwiftTokens
  let frame: SwiftFrame

  /// The range mustn't be empty.
  subscript(range: Range<Int>) -> SwiftOperand { SwiftOperand(place: tokens.location(of: range), frame: frame) }
}
