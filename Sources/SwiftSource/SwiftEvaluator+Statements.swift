import ContractBase

/// Statements: what a function returns, what it has put in a variable, and what must hold for it to get somewhere.
extension SwiftEvaluator {
  /// Thrown where the statements do something that isn't understood.
  private struct Unknown: Error {}

  private enum Ending {
    case next
    /// By `break` or `continue`.
    case left
    case returned(Range<Int>)
    /// At the position that was asked for.
    case arrived
  }

  /// Each looks at only the statements that matter to it, so a long function costs little.
  private enum Purpose {
    case result, contents
    /// To settle the `case`s around the goal.
    case cases
    /// To learn whether the goal can be reached.
    case reach
  }

  /// One run through statements.
  private struct Run {
    let code: SwiftContext
    let purpose: Purpose
    /// The position at which it ends. With none, it ends with a result.
    var goal: Int?
    var variable = SwiftVariable()
    var contents: [SwiftOperand]?
    var isInChange = false

    var tokens: SwiftTokens { code.tokens }
  }

  private static let traps: Set<String> = ["throw", "fatalError", "preconditionFailure"]
  private static let exits = traps.union(["return", "break", "continue"]).map(Name.init)

  /// The expression that these statements return.
  func result(of block: Range<Int>, in code: SwiftContext) throws -> SwiftOperand? {
    var run = Run(code: code, purpose: .result)
    do {
      guard case .returned(let value) = try pass(block, in: &run, isValue: true, depth: 0), !value.isEmpty else {
        return nil
      }
      return code[value]
    } catch is Unknown { return nil }
  }

  /// Notes that the path must get to a place. The `case` that it lies in is settled at once, so that no other is tried.
  func enter(_ place: Location, in frame: SwiftFrame) throws {
    destinations.append(SwiftOperand(place: place, frame: frame))
    try walk(to: place, in: frame, for: .cases)
  }

  /// Throws if what the path has decided keeps it from a place that it must get to.
  func requireArrival() throws {
    path.isClosed = true
    for destination in destinations { try walk(to: destination.place, in: destination.frame, for: .reach) }
  }

  private func walk(to place: Location, in frame: SwiftFrame, for purpose: Purpose) throws {
    let syntax = frame.file.syntax
    let goal = syntax.position(of: place.span.start)
    guard let body = syntax.outline.scopes(around: goal).prefix(while: { !$0.holdsMembers }).last?.brace else { return }
    var run = Run(code: SwiftContext(tokens: syntax.tokens, frame: frame), purpose: purpose, goal: goal)
    do { try arrive(through: syntax.tokens.closureBody(at: body), in: &run) } catch is Unknown {} catch is SwiftPath
      .Undecided
    {}
  }

  /// The statement that declares a local name.
  func declaration(of binding: SwiftBinding) -> Statement? {
    guard let keyword = binding.declaration.keyword, let brace = binding.scope.brace else { return nil }
    return binding.file.syntax.statement(at: keyword, in: brace)
  }

  /// What a local constant or variable holds where it is used.
  func contents(of binding: SwiftBinding, at use: SwiftOperand) throws -> [SwiftOperand]? {
    let tokens = binding.file.tokens
    guard let statement = declaration(of: binding), statement.head == binding.declaration.keyword,
      binding.declaration.body == nil, let brace = binding.scope.brace
    else { return constants.constant(of: binding).map { [operand(for: $0, at: use)] } }
    let code = SwiftContext(tokens: tokens, frame: use.frame)
    let first = tokens.split(statement.rest, at: "=").dropFirst().first.flatMap { $0.isEmpty ? nil : $0 }
    let isBranching = first.map { ["if", "switch"].contains(tokens.text(at: $0.lowerBound)) } == true
    if !binding.declaration.isAssignable, !isBranching {
      return constants.constant(of: binding).map { [operand(for: $0, at: use)] }
    }
    let rest = statement.range.upperBound..<max(tokens[brace].last, statement.range.upperBound)
    var run = Run(
      code: code, purpose: .contents, goal: binding.file.syntax.position(of: use.place.span.start),
      variable: constants.variable(binding),
      contents: first.map { [code[isBranching ? $0.lowerBound..<statement.range.upperBound : $0]] })
    do { try arrive(through: rest, in: &run) } catch is Unknown {
      // All that is added to it, taken together, shows whether it is a document, which is then reported as unread.
      var all = Run(code: code, purpose: .contents, contents: first.map { [code[$0]] } ?? [])
      for (_, change) in run.variable.changes {
        switch change {
        case .assignment(let start), .addition(let start):
          try? apply(.addition(start), endingAt: tokens.endOfStatement(from: start), to: &all)
        case .call: try? apply(change, endingAt: 0, to: &all)
        case .edit, .unknown: break
        }
      }
      guard let pieces = all.contents, pieces.contains(where: { $0.place.bytes.contains(UInt8(ascii: "{")) }) else {
        return nil
      }
      unreadVariable = tokens.location(at: statement.head + 1)
      return pieces
    }
    return run.contents
  }

  private func arrive(through block: Range<Int>, in run: inout Run) throws {
    switch try pass(block, in: &run, depth: 0) {
    case .arrived: break
    case .next: throw Unknown()
    case .left, .returned: throw SwiftPath.DeadEnd()
    }
  }

  /// With `isValue`, a lone expression is the result.
  private func pass(_ block: Range<Int>, in run: inout Run, isValue: Bool = false, depth: Int) throws -> Ending {
    let statements = constants.statements(in: block, of: run.tokens)
    for statement in statements.prefix(while: { !$0.isLabel }) {
      try count(depth: depth)
      let ending = try pass(statement, in: &run, isValue: isValue && statements.count == 1, depth: depth + 1)
      guard case .next = ending else { return ending }
    }
    return .next
  }

  private func pass(_ statement: Statement, in run: inout Run, isValue: Bool, depth: Int) throws -> Ending {
    let tokens = run.tokens
    if let goal = run.goal, statement.range.contains(goal) {
      return try approach(goal, in: statement, &run, depth: depth)
    }
    let changes = run.variable.changes(in: statement.range)
    // What follows a `break` in a branch that changes the variable is skipped too.
    let heedsExits = run.purpose != .cases && (run.purpose != .contents || run.isInChange)
    guard
      isValue || !changes.isEmpty
        || (heedsExits && statement.range.contains { tokens.name(at: $0).map(Self.exits.contains) == true })
    else { return .next }
    if statement.isConditional { if run.purpose == .reach { return .next } else { throw Unknown() } }
    let wasInChange = run.isInChange
    run.isInChange = true
    defer { run.isInChange = wasInChange }
    if Self.traps.contains(statement.keyword) { throw SwiftPath.DeadEnd() }
    switch statement.keyword {
    case "break", "continue": return .left
    case "return": return .returned(value(returnedBy: statement, in: tokens))
    default: break
    }
    if let branches = tokens.branches(of: statement) {
      guard changes.allSatisfy({ change in branches.contains { $0.body.contains(change.position) } }) else {
        throw Unknown()
      }
      let branch: SwiftBranch
      do {
        branch = try take(branches, in: run.code, aimingAt: statement.keyword == "guard" && run.goal != nil ? 0 : nil)
      } catch is SwiftPath.Undecided {
        return .next
      }
      let ending = try pass(branch.body, in: &run, isValue: isValue, depth: depth)
      if case .left = ending, statement.keyword == "switch" { return .next }
      return ending
    }
    if let body = loopBody(of: statement, in: tokens) {
      // A loop is taken to run once, with its variables unknown. One that may return has no result that is known.
      guard run.goal != nil else { throw Unknown() }
      guard !changes.isEmpty else { return .next }
      if case .returned = try pass(body, in: &run, depth: depth) { throw SwiftPath.DeadEnd() }
      return .next
    }
    if isValue { return .returned(statement.range) }
    guard let (position, change) = changes.first else { return .next }
    guard position == statement.range.lowerBound, changes.count == 1 else { throw Unknown() }
    try apply(change, endingAt: statement.range.upperBound, to: &run)
    return .next
  }

  /// The value may start on the next line.
  private func value(returnedBy statement: Statement, in tokens: SwiftTokens) -> Range<Int> {
    let end = statement.range.upperBound
    return statement.rest.isEmpty && tokens.string(at: end) != nil
      ? end..<tokens.endOfStatement(from: end) : statement.rest
  }

  private func loopBody(of statement: Statement, in tokens: SwiftTokens) -> Range<Int>? {
    guard let last = Array(tokens.outermost(in: statement.range)).last, tokens.has("{", at: last) else { return nil }
    if statement.keyword == "for" || statement.keyword == "while" { return tokens.inside(last) }
    return tokens.has("forEach", asNameAt: last - 1) ? tokens.closureBody(at: last) : nil
  }

  private func apply(_ change: SwiftVariable.Change, endingAt end: Int, to run: inout Run) throws {
    switch change {
    case .assignment(let start) where start < end: run.contents = [run.code[start..<end]]
    case .addition(let start) where start < end: run.contents?.append(run.code[start..<end])
    case .call(let bracket):
      guard let argument = run.tokens.arguments(ofCallAt: bracket - 1).first else { throw Unknown() }
      var added = run.code[argument.value]
      added.isItem = argument.label == nil
      run.contents?.append(added)
    case .edit: break
    default: throw Unknown()
    }
  }

  /// Goes into the statement that holds the goal.
  private func approach(_ goal: Int, in statement: Statement, _ run: inout Run, depth: Int) throws -> Ending {
    let tokens = run.tokens
    if let branches = tokens.branches(of: statement), let index = branches.firstIndex(where: { $0.body.contains(goal) })
    {
      if run.purpose == .reach, try !take(branches, in: run.code, aimingAt: index).body.contains(goal) {
        throw SwiftPath.DeadEnd()
      }
      if run.purpose == .cases, case .patterns(let patterns, _) = branches[index].test,
        tokens.split(patterns, at: ",").count == 1,
        try !passes(branches[index].test, in: run.code, wanted: true)
      {
        throw SwiftPath.DeadEnd()
      }
      return try pass(branches[index].body, in: &run, depth: depth)
    }
    guard let brace = (statement.head..<goal).first(where: { tokens.has("{", at: $0) && tokens[$0].last > goal }) else {
      return .arrived
    }
    // A loop or a closure may run again after any change that follows.
    guard run.variable.changes(in: statement.head..<tokens.count).isEmpty else { throw Unknown() }
    let inner = tokens.closureBody(at: brace)
    guard !tokens.has("case", asNameAt: inner.lowerBound) else {
      // A `switch` that is an expression.
      guard let start = (statement.head..<brace).last(where: { tokens.has("switch", asNameAt: $0) }),
        start > statement.head
      else { return .arrived }
      return try pass(start..<tokens[brace].last + 1, in: &run, depth: depth)
    }
    return try pass(inner, in: &run, depth: depth)
  }

  /// A `switch` is exhaustive, so a path on which no case matches is none.
  private func take(_ branches: [SwiftBranch], in code: SwiftContext, aimingAt aim: Int?) throws -> SwiftBranch {
    for (index, branch) in branches.enumerated() {
      let wanted = aim.map { $0 == index } ?? (index == branches.count - 1 ? true : nil)
      if try passes(branch.test, in: code, wanted: wanted) { return branch }
    }
    throw SwiftPath.DeadEnd()
  }
}
