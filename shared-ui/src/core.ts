/** The part of the kit that is in the first load. Add to it only what the sign-in page needs. */
export {
  Button,
  Link as TextButton,
  makeStyles,
  Spinner,
  tokens,
} from '@fluentui/react-components';
export { useLocation, useSearchParams } from 'react-router-dom';
export { emailProblem } from './form/email';
export { Form, SubmitButton } from './form/Form';
export { PasswordField, TextField } from './form/TextField';
export { useForm, type FieldControl, type FormControl, type FormErrors } from './form/use-form';
export { Callout } from './layout/Callout';
export {
  Caption,
  Clipped,
  Heading,
  Muted,
  Row,
  Stack,
  Title,
  VisuallyHidden,
} from './layout/primitives';
export { AppLink, withOrganization } from './navigation/AppLink';
export { PreferencesContext, usePreferences, type Preferences } from './preferences';
export { createApiClient, useApi } from './remote/api-client';
export { defineRemote, type RemoteView } from './remote/define-remote';
export { ignoreReportedError, toFailure } from './remote/failure';
export { useHost, useOrganization, useSession } from './remote/host-context';
export { Loaded } from './states/Loaded';
export { EmptyState, FailedState } from './states/states';
export { brandRamp } from './theme/brand-ramp';
export { DEFAULT_ACCENT, themeFor, themeOfRamp } from './theme/theme';
export { BrandMark } from './theme/BrandMark';
export { lookOf, resolveBrand, type Look, type ResolvedBrand } from './theme/resolved-brand';
