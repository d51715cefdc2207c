import ContractBase

extension ContractValue {
  /// The value at a path such as `data.books[0].title`, which is how findings name it.
  ///
  /// Setting it makes the objects on the way, and `nil` removes it. An index at or past the end adds an item.
  public subscript(path path: String) -> ContractValue? {
    get { value[Self.steps(of: path)].map(ContractValue.init) }
    set { value = value.setting(Self.steps(of: path)[...], to: newValue?.value) }
  }

  /// A copy with another value at a path such as `data.books[0].title`.
  public func setting(_ path: String, to new: ContractValue) -> ContractValue {
    var copy = self
    copy[path: path] = .some(new)
    return copy
  }

  private static func steps(of path: String) -> [PathStep] {
    path.split { $0 == "." || $0 == "[" }.map { step in
      (step.hasSuffix("]") ? Int(step.dropLast()) : nil).map(PathStep.index) ?? .key(Name(String(step)))
    }
  }
}

extension Value {
  subscript(path: [PathStep]) -> Value? {
    path.reduce(self) { (value: Value?, step) in
      switch value?.meaning(of: step) ?? step {
      case .key(let key): value?[key]
      case .index(let index): value?.items.flatMap { $0.indices.contains(index) ? $0[index] : nil }
      }
    }
  }

  /// In an array, `books.0` is `books[0]`.
  private func meaning(of step: PathStep) -> PathStep {
    guard case .key(let key) = step, items != nil, let index = Int(key.description) else { return step }
    return .index(index)
  }

  func setting(_ path: ArraySlice<PathStep>, to new: Value?) -> Value {
    guard let step = path.first else { return new ?? Value(.null) }
    guard new != nil || self[Array(path)] != nil else { return self }
    let inner = new == nil && path.count == 1 ? [] : [(self[[step]] ?? Value(.null)).setting(path.dropFirst(), to: new)]
    switch meaning(of: step) {
    case .key(let key):
      var members = members ?? []
      let index = members.firstIndex { $0.key == key } ?? members.count
      members.replaceSubrange(index..<min(index + 1, members.count), with: inner.map { Member(key, $0) })
      return Value(.object(members))
    case .index(let index):
      var items = items ?? []
      let index = items.indices.contains(index) ? index : items.count
      items.replaceSubrange(index..<min(index + 1, items.count), with: inner)
      return Value(items)
    }
  }
}
