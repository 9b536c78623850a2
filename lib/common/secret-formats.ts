/**
 * The credentials that can be told by their shape alone. The shapes follow the lists that gitleaks and secretlint keep;
 * their rules that need a nearby word or a measure of entropy are left out, because they also match ordinary text.
 *
 * Every quantifier is bounded, or ends at the next header or with the pattern, so no text makes the scan quadratic.
 */
export const SECRET_FORMATS: Record<string, RegExp> = {
  'a private key':
    /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]*(?:-(?!----)[^-]*)*-----END [A-Z0-9 ]{0,50}-----|(?:(?:\s|\\[nr]){0,20}[A-Za-z0-9+/=]{20,})+)/,
  'an API key':
    /sk-(?:proj-|ant-|or-|svcacct-|admin-)[\w-]{20,}|sk-[A-Za-z0-9]{20,}[\w-]*|gsk_[A-Za-z0-9]{40,}|xai-[A-Za-z0-9]{40,}/,
  'an AWS access key': /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
  'a Google API key': /AIza[\w-]{35,}/,
  'a GitHub or GitLab token': /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{22,}|gl(?:pat|dt|rt|ptt)-[\w-]{20,}/,
  'a Slack token': /(?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,}/,
  'a Stripe key': /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  'a Hugging Face or npm token': /(?:hf|npm)_[A-Za-z0-9]{34,}/,
  'a Telegram bot token': /(?:bot)?\d{8,10}:AA[\w-]{33,}/,
  'a Google OAuth token': /ya29\.(?:[a-z]\.)?[\w-]{20,}|1\/\/0[\w-]{40,}|GOCSPX-[\w-]{24,}/,
  'a SendGrid, Brevo or Mailchimp key':
    /SG\.[\w-]{16,32}\.[\w-]{32,}|xkeysib-[a-f0-9]{64}-\w{16}|[a-f0-9]{32}-us\d\d?\b/,
  'a webhook URL':
    /(?:https?:\/\/)?(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|[a-z0-9]{1,63}\.webhook\.office\.com\/webhookb2\/)[\w@/+-]{20,}/,
  'a webhook secret': /whsec_[A-Za-z0-9+/=]{24,}/,
  'a key of a model provider': /(?:pplx-|r8_|nvapi-|ABSK)[\w+/=-]{36,}/,
  'a key of a cloud service':
    /do[opr]_v1_[a-f0-9]{64}|dapi[a-f0-9]{32}|vc[piark]_[A-Za-z0-9]{40,}|tskey-[a-z]{3,10}-[\w-]{20,}|aio_[A-Za-z0-9]{28,}|SK[a-f0-9]{32}\b|[\w~.]{3}\dQ~[\w~.-]{31,}/,
  'an Azure access key': /(?<=(?:Account|SharedAccess)Key=)[A-Za-z0-9+/]{40,}={0,2}/,
  'a Grafana or Sentry token': /(?:glc|glsa|sntry[su])_[\w+/=]{32,}/,
  'a token of a package registry': /pypi-AgE[\w-]{50,}|rubygems_[a-f0-9]{48}|dckr_pat_[\w-]{27,}/,
  'a token of a secret store':
    /hv[sbr]\.[\w-]{90,}|ops_ey[\w+/=]{100,}|dp\.(?:pt|sa|ct)\.\w{40,}|AGE-SECRET-KEY-1[A-Z0-9]{58}/,
  'a token of an online service':
    /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,}|(?:lin_api|ntn|figd)_[\w-]{32,}|ATATT3[\w=-]{100,}|PMAK-[a-f0-9-]{59}|pat[A-Za-z0-9]{14}\.[a-f0-9]{64}|sq0(?:atp|csp)-[\w-]{22,}/,
  'a JSON Web Token': /(?<![_-])eyJ[\w-]{8,4000}\.eyJ[\w-]{8,8000}\.[\w-]{8,}/,
  'a password in a URL': /(?<=:\/\/[^\s:/@"]{0,100}:)(?!\[redacted\])[^\s/@"]{1,200}(?=@)/,
};
