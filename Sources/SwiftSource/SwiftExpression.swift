import ContractBase

/// An expression, as far as it is made of literals and names.
struct SwiftExpression: Sendable {
  indirect enum Form: Sendable {
    /// With `isFormat`, it is given to `String(format:)`, so that `%d` is a hole.
    case string(SwiftString, isFormat: Bool)
    case sum([SwiftExpression])
    case list([SwiftExpression])
    case dictionary([(key: SwiftExpression, value: SwiftExpression)])
    /// A number, a Boolean or null, as JSON writes it.
    case scalar(String)
    /// A name, with those that qualify it before it.
    case reference([Name])
    case tooDeep
    case unknown
  }

  let form: Form
  let location: Location
}

extension SwiftTokens {
  private static let nulls: Set<String> = ["nil", "NSNull()", ".null"]

  /// Where the operand that starts here ends: a literal, a name or a bracket, with its members, calls and subscripts.
  func endOfOperand(from start: Int) -> Int {
    var end = self[start].last + 1
    if has(anyOf: ".-", at: start), isAttached(end) { end = self[end].last + 1 }
    while end < count {
      if has(".", at: end), name(at: end + 1) != nil || kind(at: end + 1) == .number {
        end += 2
      } else if (has(anyOf: "([?!", at: end) && isAttached(end))
        || (has("{", at: end) && !self[end].startsLine && has(".", at: end - 2))
      {
        end = self[end].last + 1
      } else {
        break
      }
    }
    return end
  }

  /// The operands of `a + b + c`, from the first, as far as `limit`.
  func operands(from start: Int, upTo limit: Int = .max) -> [Range<Int>] {
    var operands = [start..<min(endOfOperand(from: start), limit)]
    while let end = operands.last?.upperBound, has("+", at: end), end + 1 < min(count, limit) {
      operands.append((end + 1)..<min(endOfOperand(from: end + 1), limit))
    }
    return operands
  }

  /// The expression that takes up all of `range`, which mustn't be empty.
  func expression(in range: Range<Int>, depth: Int = 0) -> SwiftExpression {
    SwiftExpression(
      form: depth > Limits.nesting ? .tooDeep : form(of: range, depth: depth), location: location(of: range))
  }

  private func form(of range: Range<Int>, depth: Int) -> SwiftExpression.Form {
    let start = range.lowerBound
    let operands = operands(from: start, upTo: range.upperBound)
    let end = operands[operands.count - 1].upperBound
    guard end == range.upperBound || (end < range.upperBound && isCast(end..<range.upperBound)) else { return .unknown }
    guard operands.count == 1 else { return .sum(operands.map { expression(in: $0, depth: depth + 1) }) }
    let close = self[start].last
    if let string = string(at: start), end == start + 1 {
      return .string(string, isFormat: has(":", at: start - 1) && has("format", asNameAt: start - 2))
    }
    if has("(", at: start), end == close + 1, close > start + 1 {
      return expression(in: (start + 1)..<close, depth: depth + 1).form
    }
    if has("[", at: start), close > start {
      let collection = collection(in: (start + 1)..<close, depth: depth + 1)
      return end == close + 1 ? collection : joined(collection, by: (close + 1)..<end)
    }
    return scalar(in: start..<end).map(SwiftExpression.Form.scalar) ?? path(in: start..<end).map(
      SwiftExpression.Form.reference) ?? .unknown
  }

  /// `as` and a type, with nothing after it that could make another value, such as `?? []`.
  private func isCast(_ range: Range<Int>) -> Bool {
    has("as", asNameAt: range.lowerBound)
      && outermost(in: range).allSatisfy { name(at: $0) != nil || has("[", at: $0) || isAttached($0) }
  }

  private func collection(in range: Range<Int>, depth: Int) -> SwiftExpression.Form {
    if range.count == 1, has(":", at: range.lowerBound) { return .dictionary([]) }
    // Nothing is known of a collection that `#if` has a say in.
    guard !outermost(in: range).contains(where: { has("#", at: $0) && has("if", asNameAt: $0 + 1) }) else {
      return .unknown
    }
    let items = split(range, at: ",").filter { !$0.isEmpty }
    let entries = items.map { item -> (key: Range<Int>, value: Range<Int>)? in
      let colon = endOfOperand(from: item.lowerBound)
      let end = has("+", at: colon) ? operands(from: item.lowerBound).last?.upperBound ?? colon : colon
      return end + 1 < item.upperBound && has(":", at: end) ? (item.lowerBound..<end, (end + 1)..<item.upperBound) : nil
    }
    guard entries.contains(where: { $0 != nil }) else { return .list(items.map { expression(in: $0, depth: depth) }) }
    return .dictionary(
      entries.compactMap { $0 }.map { (expression(in: $0.key, depth: depth), expression(in: $0.value, depth: depth)) })
  }

  /// `[...].joined(separator: "...")`, which is a sum.
  private func joined(_ collection: SwiftExpression.Form, by call: Range<Int>) -> SwiftExpression.Form {
    guard case .list(let items) = collection, has("joined", asNameAt: call.lowerBound + 1) else { return .unknown }
    if call.count == 4 { return .sum(items) }
    guard call.count == 7, string(at: call.lowerBound + 5) != nil else { return .unknown }
    let separator = expression(in: (call.lowerBound + 5)..<(call.lowerBound + 6))
    return .sum(Array(items.flatMap { [separator, $0] }.dropFirst()))
  }

  private func scalar(in range: Range<Int>) -> String? {
    guard range.count <= 3 else { return nil }
    let text = location(of: range).bytes.filter { !$0.isWhitespace }.text
    if Self.nulls.contains(text) { return "null" }
    if text == "true" || text == "false" { return text }
    let isNegative = has("-", at: range.lowerBound)
    guard range.count == (isNegative ? 2 : 1), kind(at: range.upperBound - 1) == .number else { return nil }
    let digits = text.dropFirst(isNegative ? 1 : 0).filter { $0 != "_" }
    let radix = ["0x": 16, "0o": 8, "0b": 2][digits.prefix(2)]
    let number =
      UInt64(digits.dropFirst(radix == nil ? 0 : 2), radix: radix ?? 10).map(String.init)
      ?? Double(digits).flatMap { $0.isFinite ? $0.description : nil }
    return number.map { (isNegative ? "-" : "") + $0 }
  }
}
