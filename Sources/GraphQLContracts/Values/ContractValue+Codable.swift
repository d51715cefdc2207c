extension ContractValue: Codable {
  /// Decodes any JSON. An object's keys come out sorted.
  public init(from decoder: any Decoder) throws {
    let container = try decoder.singleValueContainer()
    if container.decodeNil() {
      self = .null
    } else if let bool = try? container.decode(Bool.self) {
      self.init(bool)
    } else if let string = try? container.decode(String.self) {
      self.init(string)
    } else if let int = try? container.decode(Int.self) {
      self.init(int)
    } else if let large = try? container.decode(UInt64.self) {
      self.init(Tree(.number("\(large)")))
    } else if let double = try? container.decode(Double.self) {
      self.init(double)
    } else if (try? decoder.unkeyedContainer()) != nil {
      self.init(try container.decode([ContractValue].self))
    } else {
      self.init(try container.decode([String: ContractValue].self))
    }
  }

  /// Encodes the JSON that this is.
  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    if let object {
      try container.encode(object)
    } else if let array {
      try container.encode(array)
    } else if let string {
      try container.encode(string)
    } else if let bool {
      try container.encode(bool)
    } else if let int {
      try container.encode(int)
    } else if let large = value.number.flatMap({ UInt64($0) }) {
      try container.encode(large)
    } else if let double {
      try container.encode(double)
    } else {
      try container.encodeNil()
    }
  }
}
