/// What a finding is about.
package enum Topic: Sendable {
  /// Something that couldn't be read or written. No rule changes these, or what was never read would pass.
  case file
  /// A doubt that the run saw all of the project, or the right schema.
  case project
  case schema
  /// What is asked: a selector, an operation, a request or their variables.
  case selector
  /// A stubbed reply's body.
  case body
  /// Whether a stub answers at all.
  case answer
  /// The Swift that decodes a reply.
  case model
  case drift
  /// What a real server sent.
  case liveReply
}
