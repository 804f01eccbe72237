import { defineRemote } from '@redoubt/shared-ui';
import { SignIn } from './sign-in/SignIn';
import { signIn, signInSaga } from './sign-in/sign-in-flow';

export default defineRemote({
  views: {
    // The first thing that most visitors see, so it does not wait for a download of its own.
    login: async () => SignIn,
    setup: async () => (await import('./setup/Setup')).Setup,
    terms: async () => (await import('./terms/Terms')).Terms,
    mfa: async () => (await import('./mfa/Mfa')).Mfa,
    'update-password': async () => (await import('./password/UpdatePassword')).UpdatePassword,
  },
  slices: [signIn],
  sagas: [signInSaga],
});
