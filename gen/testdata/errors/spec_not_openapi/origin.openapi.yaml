<!DOCTYPE html>
<p>Sign in to continue.</p>
