import ContractBase

/// A type, and where it is written.
struct WrittenType: Sendable {
  let type: SwiftType
  let site: Site
}

/// One thing that a type does with the value that it is decoded from.
indirect enum DecodingStep: Sendable {
  /// Decodes the whole value as another type.
  case value(WrittenType)
  /// Needs an object.
  case object
  case key(KeyRead)
  /// Needs one of these strings.
  case oneOf(Choices)
  /// Goes on by the string under a key.
  case branch(Branching)
  /// Applies only to objects of this type of the schema.
  case onType(Name, [DecodingStep])
  /// Does what isn't understood: it may read any key, or throw.
  case unknown
  /// Steps that may not be taken, or whose failure may be caught. With `isCaught`, it surely is.
  case perhaps([DecodingStep], isCaught: Bool = false)
}

/// The reading of one key of an object.
struct KeyRead: Sendable {
  /// Releases store the raw values.
  enum Presence: String, Sendable {
    case required
    /// It takes null too.
    case ifPresent
    /// Generated code reads what its own document selects.
    case selected
  }

  let key: String
  var content: [DecodingStep]
  var presence: Presence
  let property: ModelProperty
}

/// What a finding is about: a stored property, or a call that decodes one.
struct ModelProperty: Hashable, Sendable {
  /// Nil in a release's model.
  let owner: TypeDeclaration?
  /// `BookRow.pages`
  let title: String
  let location: Location
  /// Where a `?` would make it optional.
  var typeEnd: Location?
}

/// The strings that an enum or a `switch` takes, and throws on any other.
struct Choices: Sendable {
  let values: Set<String>
  /// "the enum Genre"
  let title: String
  let location: Location
}

/// A `switch` on the value of a key.
struct Branching: Sendable {
  let subject: KeyRead
  var cases: [String: [DecodingStep]] = [:]
  var otherwise: [DecodingStep] = []
}
