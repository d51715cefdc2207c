import ContractBase

/// What a name or a call stands for.
extension SwiftEvaluator {
  typealias Arguments = [(label: Name?, value: SwiftOperand)]

  /// Deeper calls are taken for a recursion, whose end isn't known.
  private static var callLimit: Int { 12 }

  func operands(ofName names: [Name], at use: SwiftOperand, arguments: Arguments = []) throws -> [SwiftOperand]? {
    let frame = use.frame
    guard !frame.hidden.contains(names[0]), frame.depth < Limits.nesting else { return nil }
    if names.count > 1, names[names.count - 1].isSpelled("rawValue") {
      return constants.constant(names, at: use.place.span.start, in: frame.file).map { [operand(for: $0, at: use)] }
    }
    let (found, receiver) = try bindings(of: names, at: use)
    let calls = found.filter {
      !$0.isRequirement && !$0.declaration.isCase
        && match(arguments, toParametersAt: $0.declaration.parameters, in: $0.file) != nil
    }
    guard let binding = calls.nearest(to: frame.file).only else { return nil }
    if let argument = try argument(for: binding, in: frame, at: use.place) { return [argument] }
    if binding.isLocal, binding.declaration.parameters == nil {
      return try contents(of: binding, at: use)
    }
    let constant = constants.constant(of: binding)
    guard let body = binding.declaration.body, constant?.isAll(ofBlockAt: body) != true else {
      return constant.map { [operand(for: $0, at: use, receiver: receiver)] }
    }
    guard frame.depth < Self.callLimit,
      let values = match(arguments, toParametersAt: binding.declaration.parameters, in: binding.file)
    else { return nil }
    let callee = SwiftFrame(
      in: binding.file, id: "\(frame.id)/\(use.place.span.start)", body: body, arguments: values, receiver: receiver,
      calledFrom: frame)
    let code = SwiftContext(tokens: binding.file.tokens, frame: callee)
    let getter = code.tokens.inside(body).prefix(1).first { code.tokens.has("get", asNameAt: $0) }
    return try result(of: code.tokens.inside(getter.map { $0 + 1 } ?? body), in: code).map { [$0] }
  }

  /// What the caller has given, if the binding is a parameter, or a stored property that each value is made with.
  func argument(for binding: SwiftBinding, in frame: SwiftFrame, at use: Location) throws -> SwiftOperand? {
    if binding.declaration.keyword == nil, binding.scope.brace == frame.body { return frame.arguments[binding.name] }
    guard tracesCallers, frame.receiver == nil, frame.depth < Self.callLimit,
      let callers = constants.callers(of: binding)
    else { return nil }
    for (index, call) in callers.calls.enumerated() {
      let isLast = index == callers.calls.count - 1
      let test = SwiftPath.Test(subject: SwiftPath.callerPrefix + callers.id, label: call.place.description)
      guard try path.decide(test, at: use, preferring: isLast ? true : nil) else { continue }
      let caller = SwiftFrame(in: call.file, id: test.label, calledFrom: frame)
      try enter(call.place, in: caller)
      let code = context(of: SwiftOperand(place: call.place, frame: caller)).code
      let given = code.tokens.arguments(ofCallAt: code.tokens.endOfGenerics(from: 1) - 1).map {
        (label: $0.label, value: code[$0.value])
      }
      guard binding.isLocal else { return given.first { $0.label == binding.name }?.value }
      return match(given, toParametersAt: binding.scope.parenthesis, in: binding.file)?[binding.name]
    }
    throw SwiftPath.DeadEnd()
  }

  func operand(for constant: SwiftConstants.Constant, at use: SwiftOperand, receiver: SwiftOperand? = nil)
    -> SwiftOperand
  {
    let frame =
      constant.binding.isLocal
      ? use.frame : SwiftFrame(in: constant.file, id: use.frame.id, receiver: receiver)
    return SwiftOperand(place: constant.value.location, frame: frame, constant: constant)
  }

  /// The declarations that may be meant on this path, and the value that they are members of.
  private func bindings(of names: [Name], at use: SwiftOperand) throws -> ([SwiftBinding], receiver: SwiftOperand?) {
    let file = use.frame.file
    let offset = use.place.span.start
    let name = names[names.count - 1]
    let base = names.dropLast()
    var receiver = use.frame.receiver
    var type: Name?
    if let last = base.last, !last.isSelf {
      let isValue = !last.startsWithCapital && (base.count == 1 || (base.count == 2 && base[0].isSelf))
      guard isValue else {
        return (last.startsWithCapital ? constants.bindings(names[...], at: offset, in: file) : [], nil)
      }
      type = constants.binding(base, at: offset, in: file)?.declaration.type
      receiver = context(of: use).code[0..<base.count * 2 - 1]
    } else if base.isEmpty, let local = constants.local(name, at: offset, in: file) {
      return ([local], receiver)
    } else {
      type = file.syntax.outline.scopes(around: file.syntax.position(of: offset)).lazy.compactMap(\.type).first
    }
    let own = type.map { constants.types.members(named: name, of: $0, seenFrom: file) } ?? []
    guard let type, !own.isEmpty else {
      return (base.isEmpty ? constants.bindings([name], at: offset, in: file) : [], receiver)
    }
    return (try override(of: own, in: type, on: receiver, at: use) ?? own, receiver)
  }

  /// The member that a subclass or a conforming type has in place of these, if this path has such a type.
  private func override(of own: [SwiftBinding], in type: Name, on receiver: SwiftOperand?, at use: SwiftOperand) throws
    -> [SwiftBinding]?
  {
    let types = constants.types
    // What only a protocol's extension declares isn't looked up in the type that conforms.
    guard own.contains(where: { $0.isRequirement || $0.owner.map(types.isConcrete) == true }) else { return nil }
    func members(of heir: Name) -> [SwiftBinding] {
      types.members(named: own[0].name, of: heir, seenFrom: use.frame.file)
    }
    let heirs = types.descendants(of: type).filter(types.isConcrete)
    guard heirs.contains(where: { members(of: $0).first?.id != own[0].id }) else { return nil }
    let subject = SwiftPath.typePrefix + (try receiver.map { try identity(of: $0, depth: 0) } ?? "self")
    for heir in heirs {
      let isLast = heir == heirs.last && !types.isConcrete(type)
      let test = SwiftPath.Test(subject: subject, label: heir.description)
      try count(depth: 0)
      if try path.decide(test, at: use.place, preferring: isLast ? true : nil) { return members(of: heir) }
    }
    guard types.isConcrete(type) else { throw SwiftPath.DeadEnd() }
    return nil
  }

  /// The value of each parameter, or nil if the function doesn't take these arguments.
  private func match(_ arguments: Arguments, toParametersAt open: Int?, in file: SwiftFile) -> [Name: SwiftOperand]? {
    guard let open else { return [:] }
    let tokens = file.tokens
    let colons = tokens.split(tokens.inside(open), at: ",").compactMap { part in
      part.prefix(3).first { tokens.has(":", at: $0) }.map { (part: part, colon: $0) }
    }
    var rest = arguments[...]
    var values: [Name: SwiftOperand] = [:]
    for (part, colon) in colons {
      guard let name = tokens.name(at: colon - 1), let label = tokens.name(at: part.lowerBound) else { return nil }
      if let given = rest.first, given.label ?? Name("_") == label {
        values[name] = given.value
        rest.removeFirst()
      } else if case let sides = tokens.split(part, at: "="), sides.count == 2, !sides[1].isEmpty {
        values[name] = SwiftOperand(place: tokens.location(of: sides[1]), frame: SwiftFrame(in: file))
      } else {
        return nil
      }
    }
    return rest.isEmpty ? values : nil
  }
}

extension SwiftConstants.Constant {
  /// Whether it is all that a computed property has, and needs no statement to be run.
  fileprivate func isAll(ofBlockAt brace: Int) -> Bool {
    guard case .string = value.form else { return false }
    return file.syntax.statements(in: brace).count == 1
  }
}
