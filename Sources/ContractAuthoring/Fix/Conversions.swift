import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// Finds a value's form in another type.
struct Conversions {
  let project: Project
  /// The text that the values were read from.
  let source: Source

  private var conventions: Conventions { project.settings.conventions }

  /// Nil where the value says nothing that the type can say.
  func convert(_ value: Value, to type: TypeReference) -> (value: Value, isGuess: Bool)? {
    guard let named = project.schema[type.name], !value.isNull else { return nil }
    if let item = type.item {
      return conform(value, to: item, named).map {
        (Value([$0.value]), $0.isGuess || mayStandForList(value, of: named))
      }
    }
    if let items = value.items { return items.count == 1 ? conform(items[0], to: type, named) : nil }
    guard named.kind.isLeaf, let text = value.string ?? value.typedText(in: source) else { return nil }
    if named.kind == .enumeration {
      let spelledAlike = named.memberSpellings.spelledAlike(text)
      if spelledAlike.count == 1 { return (Value(spelledAlike[0].description), false) }
      return named.memberSpellings.nearest(to: text).first.map { (Value($0), true) }
    }
    let parsed =
      Bool(text.lowercased()).map { Value(.boolean($0)) } ?? (try? JSONParser.parse(Source(path: "", text: text)).root)
    let number = Double(value.number ?? text)
    let rounded = number.flatMap { Int32(exactly: $0.rounded()) }.map { Value(Int($0)) }
    let truth = text == "0" || text == "1" ? Value(.boolean(text == "1")) : nil
    // `false` for a string says that there is none, and only the server knows a custom scalar's forms.
    let candidates = [(parsed, false), (Value(text), value.boolean != nil), (rounded, true), (truth, true)]
    for case (let candidate?, let isGuess) in candidates
    where !candidate.isNull && conventions.accepts(candidate, asLeaf: named) {
      return (candidate, isGuess || named.isCustomScalar)
    }
    return nil
  }

  /// Whether a value may be a list in another form, and not one item: `""`, `"a,b"`, `{}` or `{ "edges": [] }`.
  private func mayStandForList(_ value: Value, of item: NamedType) -> Bool {
    if let text = value.string { return text.isEmpty || text.hasPrefix("[") || text.contains(",") }
    return value.members.map { $0.isEmpty || !item.kind.isComposite || !hasKeys(of: item, value) } ?? false
  }

  private func conform(_ value: Value, to type: TypeReference, _ named: NamedType) -> (value: Value, isGuess: Bool)? {
    let isAsItShouldBe =
      !type.isList && (named.kind.isComposite ? value.members != nil : conventions.accepts(value, asLeaf: named))
    return isAsItShouldBe && !value.isNull ? (value, false) : convert(value, to: type)
  }

  /// Whether YAML that is written anew would say all that it does now: no comment, anchor or odd number is inside.
  func survivesReprinting(_ value: Value) -> Bool {
    func hasPlainNumbers(_ value: Value) -> Bool {
      guard let inner = value.items ?? value.members?.map(\.value) else {
        return value.number == nil || value.typedText(in: source) == value.number
      }
      return inner.allSatisfy(hasPlainNumbers)
    }
    return !source[value.span].bytes.mayHaveYAMLNotes
      && (value.items?.first ?? value).members?.allSatisfy { hasPlainNumbers($0.value) } != false
  }

  /// Whether the value could have been meant for the type. Of an object, only the keys are looked at.
  func suits(_ value: Value, _ type: TypeReference) -> Bool {
    guard let named = project.schema[type.name], !value.isNull else { return !type.isNonNull }
    if let item = type.item { return value.items?.allSatisfy { suits($0, item) } ?? false }
    guard named.kind.isComposite else {
      return conventions.accepts(value, asLeaf: named)
        || (value.items == nil && convert(value, to: type)?.isGuess == false)
    }
    return hasKeys(of: named, value)
  }

  private func hasKeys(of named: NamedType, _ value: Value) -> Bool {
    guard let keys = value.members?.map(\.key).filter({ $0 != .typename }) else { return false }
    let types = named.objectTypes.compactMap { project.schema[$0] }
    return keys.count { key in types.contains { $0[key] != nil } } * 2 >= keys.count
  }
}

extension ArraySlice<UInt8> {
  /// Whether, as YAML, it may have a comment, an anchor or an alias, none of which is part of its value.
  var mayHaveYAMLNotes: Bool {
    split { $0.isWhitespace || $0 == "[" || $0 == "," }.contains { "#&*".utf8.contains($0[$0.startIndex]) }
  }
}

extension Value {
  /// A number or a Boolean as it was typed: YAML reads `02134` as 2134, and `True` as true.
  func typedText(in source: Source) -> String? {
    guard let read = number ?? boolean?.description else { return nil }
    // An anchor or a tag may come first.
    return source[span].bytes.split(whereSeparator: \.isWhitespace).last?.text ?? read
  }
}
