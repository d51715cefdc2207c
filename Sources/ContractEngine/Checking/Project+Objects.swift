import ContractBase
import ContractCore

extension Project {
  func findings(ofObjectsIn contract: Contract) -> JudgedFindings {
    guard contract.uncheckedReason == nil, let objects = contract.objects else { return JudgedFindings() }
    let source = contract.location.source
    let repeats = ValueDocument(root: Value(.object(objects)), source: source).duplicateKeys()
    func placeholders(in value: Value) -> [Finding] {
      guard let text = value.string else {
        return (value.items ?? value.members?.map(\.value) ?? []).flatMap(placeholders)
      }
      let message = "no placeholder is filled in an object, since many requests share it; put this one in a stub"
      return text.contains("{{variables.") ? [Finding(.unknownPlaceholder, message, at: source[value.span])] : []
    }
    return rules.judge(
      repeats + placeholders(in: Value(.object(objects))) + bodyChecker.check(objects: objects, in: source))
  }
}
